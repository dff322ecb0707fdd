import { shapeTexts } from '../office/drawing.ts';
import type { Part } from '../office/office-file.ts';
import { child, type Element, isTrue, prefixed, switchedOn } from '../office/xml.ts';
import { joinRuns, oneLine, type Run } from '../text-builder.ts';
import { Numbering } from './numbering.ts';
import { headingLevel, isContentsEntry, Styles, setting } from './styles.ts';

export type Block = { text: string; heading?: { level: number; name: string } } | { rows: string[][] };

/** A paragraph being read, with the text boxes and notes that will follow it. */
interface Paragraph {
  styles: Element[];
  runs: Run[];
  attached: Block[];
}

const WRAPPERS = ['sdt', 'sdtContent', 'customXml', 'ins', 'moveTo'];
// Tracked deletions, furigana, and properties, whose tab stops and revisions would pass for content.
const NOT_CONTENT = ['del', 'moveFrom', 'rt', 'pPr', 'rPr', 'sdtPr'];
const CHARACTERS = new Map([
  ['tab', ' '],
  ['ptab', ' '],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);
const MAX_COLUMNS = 63;

/** Turns Word's paragraphs and tables, given in order, into what a reader of the final text sees. */
export class BlockReader {
  readonly #document: Part;
  readonly #styles: Styles;
  readonly #numbering: Numbering;
  readonly #notes = new Map<string, Element>();
  #noteCount = 0;
  /** For each open field, whether its code is still being read rather than its result. */
  readonly #fields: boolean[] = [];

  constructor(document: Part) {
    const part = (name: string) => document.related(name).at(0)?.read(name);
    this.#document = document;
    this.#styles = new Styles(part('styles'));
    this.#numbering = new Numbering(part('numbering'));
    for (const note of ['footnotes', 'endnotes'].flatMap((name) => part(name)?.children ?? [])) {
      this.#notes.set(`${note.name}Reference ${prefixed(note, 'id')}`, note);
    }
  }

  read(elements: Element[]): Block[] {
    return unwrapped(elements).flatMap((element) => {
      if (element.name === 'p') return this.#paragraph(element);
      return element.name === 'tbl' ? this.#table(element) : [];
    });
  }

  #paragraph(element: Element): Block[] {
    const paragraph: Paragraph = { styles: this.#styles.ofParagraph(element), runs: [], attached: [] };
    const { styles, runs, attached } = paragraph;
    this.#collect(element, paragraph, false);
    // A table of contents repeats the headings, and would be found before them.
    if (isContentsEntry(styles)) return [];
    const plain = oneLine(runs.map(({ text }) => text).join(''));
    const mark = child(element, 'pPr', 'rPr');
    const removed = child(mark, 'del') || child(mark, 'moveFrom') || switchedOn(child(mark, 'vanish'));
    const label = removed && !plain ? '' : this.#numbering.next(styles);
    const prefix = label && `${label} `;
    const level = headingLevel(styles);
    // In a table, a paragraph often holds nothing but its row's number.
    if (!plain) return label && label !== '-' && !level ? [{ text: label }, ...attached] : attached;
    return [
      { text: prefix + joinRuns(runs), heading: level ? { level, name: prefix + plain } : undefined },
      ...attached,
    ];
  }

  #collect(parent: Element, paragraph: Paragraph, struck: boolean): void {
    for (const element of parent.children) {
      const { name } = element;
      if (NOT_CONTENT.includes(name) || isHiddenShape(element)) continue;
      const text = name === 't' ? element.text : CHARACTERS.get(name);
      if (text !== undefined) {
        if (!this.#fields.includes(true)) paragraph.runs.push({ text, struck });
      } else if (name === 'r') {
        const isOn = (property: string) => this.#styles.isOn(property, element, paragraph.styles);
        for (const mark of element.children) if (mark.name === 'fldChar') this.#passFieldMark(mark);
        if (!isOn('vanish')) this.#collect(element, paragraph, struck || isOn('strike') || isOn('dstrike'));
      } else if (name === 'txbxContent') paragraph.attached.push(...this.read(element.children));
      else if (name === 'footnoteReference' || name === 'endnoteReference') this.#attachNote(element, paragraph);
      else if (child(element, 'graphic', 'graphicData', 'relIds')) {
        paragraph.attached.push({ text: shapeTexts(element, this.#document).join('\n') });
      } else this.#collect(element, paragraph, struck);
    }
  }

  #passFieldMark(mark: Element): void {
    const type = prefixed(mark, 'fldCharType');
    if (type !== 'begin') this.#fields.pop();
    if (type !== 'end') this.#fields.push(type === 'begin');
  }

  #attachNote(reference: Element, paragraph: Paragraph): void {
    const key = `${reference.name} ${prefixed(reference, 'id')}`;
    const note = this.#notes.get(key);
    if (!note) return;
    this.#notes.delete(key);
    const mark = `[^${++this.#noteCount}]`;
    paragraph.runs.push({ text: mark, struck: false });
    paragraph.attached.push({ text: `${mark}: ${flattened(this.read(note.children))}` });
  }

  #table(table: Element): Block[] {
    const rows = contents(table, 'tr').filter(
      (row) => !child(row, 'trPr', 'del') && !switchedOn(child(row, 'trPr', 'hidden')),
    );
    const cells = rows.map((row) => contents(row, 'tc').filter((cell) => !child(cell, 'tcPr', 'cellDel')));
    // A table of one column is a frame around ordinary text.
    if (cells.every((row) => row.length <= 1)) return cells.flat().flatMap((cell) => this.read(cell.children));

    const columns = (value: string | undefined) => Math.min(Number(value ?? 0), MAX_COLUMNS);
    const above: string[] = [];
    const placed = rows.map((row, index) => {
      let column = columns(setting(row, 'trPr', 'gridBefore'));
      return cells[index].map((cell) => {
        const merge = child(cell, 'tcPr', 'vMerge');
        const start = column;
        if (!merge || setting(merge) === 'restart') above[start] = flattened(this.read(cell.children));
        column += columns(setting(cell, 'tcPr', 'gridSpan')) || 1;
        return { start, end: column, text: above[start] ?? '' };
      });
    });
    // A cell that spans several of the header's keeps their places, so that later cells stay under their own.
    const header = placed.find((row) => row.length > 1) ?? [];
    const padded = ({ start, end, text }: (typeof header)[number]) => [
      text,
      ...header.filter((cell) => cell.start > start && cell.start < end).map(() => ''),
    ];
    return [{ rows: placed.map((row) => (row.length > 1 ? row.flatMap(padded) : row.map(({ text }) => text))) }];
  }
}

/** Content controls and tracked insertions may wrap paragraphs, rows and cells alike. */
function unwrapped(elements: Element[]): Element[] {
  return elements.flatMap((element) => (WRAPPERS.includes(element.name) ? unwrapped(element.children) : element));
}

function contents(parent: Element, name: string): Element[] {
  return unwrapped(parent.children).filter((element) => element.name === name);
}

function isHiddenShape(element: Element): boolean {
  const properties = child(element, 'docPr') ?? child(element, 'cNvPr');
  return isTrue(properties?.attributes.hidden) || /visibility:\s*hidden/.test(element.attributes.style ?? '');
}

function flattened(blocks: Block[]): string {
  const texts = blocks.flatMap((block) => ('rows' in block ? block.rows.map((row) => row.join(' | ')) : block.text));
  return oneLine(texts.join(' '));
}
