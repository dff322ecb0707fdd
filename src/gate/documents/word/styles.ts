/** Looks up the properties of Word's paragraphs and runs through their styles, and recognises headings. */

import { child, children, type Element, isTrue, prefixed } from '../office/xml.ts';

const BODY_TEXT_LEVEL = 9;

/** The `w:val` at the end of a path. */
export function setting(element: Element | undefined, ...path: string[]): string | undefined {
  return prefixed(child(element, ...path), 'val');
}

/** Resolves properties that a paragraph or a run may have directly, or from a style or its ancestors. */
export class Styles {
  readonly #byId: Map<string | undefined, Element>;
  readonly #defaultId: string | undefined;

  constructor(root: Element | undefined) {
    const styles = children(root, 'style');
    this.#byId = new Map(styles.map((style) => [prefixed(style, 'styleId'), style]));
    const isDefault = (style: Element) => prefixed(style, 'type') === 'paragraph' && isTrue(prefixed(style, 'default'));
    this.#defaultId = prefixed(styles.find(isDefault), 'styleId');
  }

  /** The paragraph itself, then its styles, nearest first. Each may hold a `pPr`. */
  ofParagraph(paragraph: Element): Element[] {
    return [paragraph, ...this.#lineage(setting(paragraph, 'pPr', 'pStyle') ?? this.#defaultId)];
  }

  /** Looks up a run's properties, such as `vanish`, given what `ofParagraph` returned for its paragraph. */
  ofRun(run: Element, paragraph: Element[]): (name: string) => Element | undefined {
    const sources = [run, ...this.#lineage(setting(run, 'rPr', 'rStyle')), ...paragraph];
    const lists = sources.map((source) => child(source, 'rPr')).filter((list) => list !== undefined);
    return (name) =>
      child(
        lists.find((list) => child(list, name)),
        name,
      );
  }

  #lineage(id: string | undefined): Element[] {
    const lineage: Element[] = [];
    let style = this.#byId.get(id);
    for (; style && !lineage.includes(style); style = this.#byId.get(setting(style, 'basedOn'))) lineage.push(style);
    return lineage;
  }
}

function styleName(style: Element): string {
  return setting(style, 'name')?.normalize('NFKC') ?? '';
}

/** From 1, or undefined for body text. Japanese Word gives its styles ids such as `1` and `a3`, so ids tell nothing. */
export function headingLevel(paragraph: Element[]): number | undefined {
  for (const source of paragraph) {
    const outline = setting(source, 'pPr', 'outlineLvl');
    if (outline !== undefined) return Number(outline) < BODY_TEXT_LEVEL ? Number(outline) + 1 : undefined;
    const named = styleName(source).match(/^(?:heading|見出し) ?([1-9])$/i);
    if (named) return Number(named[1]);
  }
  return undefined;
}

export function isContentsEntry(paragraph: Element[]): boolean {
  return paragraph.some((source) => /^(?:toc|contents|目次) ?[1-9]$/i.test(styleName(source)));
}
