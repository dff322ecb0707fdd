/** Counts the paragraphs of Word's lists, to give each its automatic number or bullet. */

import { inFont } from '../office/office-text.ts';
import { child, children, type Element, prefixed, switchedOn } from '../office/xml.ts';
import { numeral } from './numerals.ts';
import { setting } from './styles.ts';

const LEVELS = 9;

interface List {
  levels: (Element | undefined)[];
  /** Shared by all lists of one definition, which continue one another. */
  counts: (number | undefined)[];
  /** Levels that start anew when this list first uses them. */
  restarts: Map<number, number>;
}

/** Works out automatic numbers. They are not in the text, yet specifications refer to their clauses by them. */
export class Numbering {
  readonly #lists = new Map<string | undefined, List>();

  constructor(root: Element | undefined) {
    const depthOf = (element: Element) => Math.min(Number(prefixed(element, 'ilvl')), LEVELS);
    const abstracts = children(root, 'abstractNum');
    const definitions = new Map<string | undefined, Omit<List, 'restarts'>>();
    const byStyle = new Map<string | undefined, Omit<List, 'restarts'>>();
    for (const element of abstracts) {
      const definition: Omit<List, 'restarts'> = { levels: [], counts: [] };
      for (const level of children(element, 'lvl')) definition.levels[depthOf(level)] = level;
      definitions.set(prefixed(element, 'abstractNumId'), definition);
      if (child(element, 'styleLink')) byStyle.set(setting(element, 'styleLink'), definition);
    }
    // A definition may only name a list style, which another one defines.
    for (const element of abstracts) {
      const linked = byStyle.get(setting(element, 'numStyleLink'));
      if (linked) definitions.set(prefixed(element, 'abstractNumId'), linked);
    }
    for (const instance of children(root, 'num')) {
      const definition = definitions.get(setting(instance, 'abstractNumId'));
      if (!definition) continue;
      const list: List = { levels: [...definition.levels], counts: definition.counts, restarts: new Map() };
      for (const override of children(instance, 'lvlOverride')) {
        const depth = depthOf(override);
        list.levels[depth] = child(override, 'lvl') ?? list.levels[depth];
        const start = setting(override, 'startOverride');
        if (start) list.restarts.set(depth, Number(start));
      }
      this.#lists.set(prefixed(instance, 'numId'), list);
    }
  }

  /** Counts a paragraph, given with its styles, and returns its number, or its bullet indented by level. Empty if it has neither. */
  next(paragraph: Element[]): string {
    const inherited = (name: string) => paragraph.map((source) => setting(source, 'pPr', 'numPr', name)).find(Boolean);
    const list = this.#lists.get(inherited('numId'));
    const depth = Number(inherited('ilvl') ?? 0);
    const level = list?.levels[depth];
    if (!list || !level) return '';
    const { levels, counts, restarts } = list;
    const startOf = (at: number) => Number(setting(levels[at], 'start') ?? 0);
    for (let at = 0; at < depth; at++) counts[at] ??= startOf(at);
    counts[depth] = restarts.get(depth) ?? (counts[depth] ?? startOf(depth) - 1) + 1;
    restarts.delete(depth);
    // `lvlRestart` is the deepest level, counted from 1, after which a level starts anew. With 0 it never does.
    for (let at = depth + 1; at < counts.length; at++) {
      if (depth < Number(setting(levels[at], 'lvlRestart') ?? at)) counts[at] = undefined;
    }
    const pattern = setting(level, 'lvlText') ?? '';
    if (setting(level, 'numFmt') === 'bullet') {
      // A box is a checklist's state. Any other bullet is decoration.
      const bullet = inFont(pattern, prefixed(child(level, 'rPr', 'rFonts'), 'ascii'));
      return '  '.repeat(depth) + (/^[☐☑☒]$/.test(bullet) ? bullet : '-');
    }
    const isLegal = switchedOn(child(level, 'isLgl'));
    return pattern.replace(/%([1-9])/g, (_, place: string) => {
      const at = Number(place) - 1;
      const name = setting(levels[at], 'numFmt');
      const format = name === 'custom' ? prefixed(child(levels[at], 'numFmt'), 'format') : name;
      const shown = numeral(counts[at] ?? 1, format);
      return isLegal && !/^0\d+$/.test(shown) ? String(counts[at] ?? 1) : shown;
    });
  }
}
