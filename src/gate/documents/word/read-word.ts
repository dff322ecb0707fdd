/** Reads a Word file as its final text: paragraphs, tables, notes and comments, without what is deleted or hidden. */

import { namesSecret } from '../../secrets/secret-names.ts';
import { blankMentions, withoutPeople } from '../comment-authors.ts';
import type { DocumentText, Limits, ReadOptions } from '../extraction.ts';
import { joinParagraphs, joinRuns, scriptOf, type TextRun } from '../inline-text.ts';
import { wordFill } from '../office/fills.ts';
import { openOfficeFile, type Part } from '../office/office-file.ts';
import { type GridCell, type GridRow, layOutTable } from '../office/office-tables.ts';
import { inFont, mathText } from '../office/office-text.ts';
import { child, children, descendants, type Element, isTrue, prefixed, switchedOn } from '../office/xml.ts';
import { type Aside, type NestedTable, oneLine, TextBuilder } from '../text-builder.ts';
import { Numbering } from './numbering.ts';
import { headingLevel, isContentsEntry, Styles, setting } from './styles.ts';
import { collectAsides, flattenText, graphicBlocks, legacyGraphicBlocks, type WordBlock } from './word-blocks.ts';
import { Fields, formFieldText, markCheckBox } from './word-fields.ts';

export function readWord(bytes: Uint8Array, limits: Limits, options?: ReadOptions): DocumentText {
  const document = openOfficeFile(bytes, limits);
  const blocks = new BlockReader(document);
  const output = new TextBuilder(limits, options);
  const add = (element: Element) => {
    for (const block of blocks.read([element])) {
      if (block.kind === 'table') output.table(block.table);
      else if (block.kind !== 'text') output.aside(block);
      else if (block.heading) output.heading(block.text, block.heading.level, block.heading.name);
      else output.paragraph(block.text);
    }
  };
  document.read('document', { parent: 'body', each: add });
  return output.finish();
}

/** A paragraph being read, with the text boxes and notes that will follow it. */
interface Paragraph {
  styles: Element[];
  runs: TextRun[];
  attached: WordBlock[];
}

/** How the run that is being read looks. */
type RunFormat = Omit<TextRun, 'text'> & { font?: string };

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
const MAX_INDENT = 80;

/** Turns Word's paragraphs and tables, given in order, into what a reader of the final text sees. */
class BlockReader {
  readonly #document: Part;
  readonly #styles: Styles;
  readonly #numbering: Numbering;
  readonly #notes = new Map<string, Element>();
  readonly #commentText: ReturnType<typeof commentReader>;
  readonly #textBoxes = new WeakMap<Element, WordBlock[]>();
  #noteCount = 0;
  #nestedCount = 0;
  readonly #fields = new Fields();

  constructor(document: Part) {
    const part = (name: string) => document.related(name).at(0)?.read(name);
    this.#document = document;
    this.#styles = new Styles(part('styles'));
    this.#numbering = new Numbering(part('numbering'));
    this.#commentText = commentReader(document, (content) => flattenText(this.read(content)));
    for (const note of ['footnotes', 'endnotes'].flatMap((name) => part(name)?.children ?? [])) {
      this.#notes.set(`${note.name}Reference ${prefixed(note, 'id')}`, note);
    }
  }

  read(elements: readonly Element[]): WordBlock[] {
    return unwrapped(elements).flatMap((element): WordBlock[] => {
      if (element.name === 'p') return this.#paragraph(element);
      // Another file, such as HTML or RTF, that Word merges in when it opens this one.
      if (element.name === 'altChunk') return [{ kind: 'left-out', leftOut: 'embedded object' }];
      return element.name === 'tbl' ? this.#table(element) : [];
    });
  }

  #paragraph(element: Element): WordBlock[] {
    const paragraph: Paragraph = { styles: this.#styles.ofParagraph(element), runs: [], attached: [] };
    const { styles, runs, attached } = paragraph;
    this.#collect(element, paragraph, {});
    // A table of contents repeats the headings, and would be found before them.
    if (isContentsEntry(styles)) return [];
    const plain = oneLine(runs.map(({ text }) => text).join(''));
    const mark = child(element, 'pPr', 'rPr');
    const removed = child(mark, 'del') || child(mark, 'moveFrom') || switchedOn(child(mark, 'vanish'));
    const label = removed && !plain ? '' : this.#numbering.next(styles);
    const level = headingLevel(styles);
    const prefix = label ? `${label} ` : level ? '' : codeIndent(element, plain);
    // In a table, a paragraph often holds nothing but its row's number.
    if (!plain)
      return label && label.trim() !== '-' && !level ? [{ kind: 'text', text: label }, ...attached] : attached;
    return [
      { kind: 'text', text: prefix + joinRuns(runs), heading: level ? { level, name: prefix + plain } : undefined },
      ...attached,
    ];
  }

  #collect(parent: Element, paragraph: Paragraph, format: RunFormat): void {
    const { attached } = paragraph;
    for (const element of parent.children) {
      const { name } = element;
      if (NOT_CONTENT.includes(name) || isHiddenShape(element)) continue;
      const text = inlineText(element, format.font);
      const { struck, script } = format;
      if (text !== undefined) this.#fields.add({ text, struck, script }, paragraph.runs);
      else if (name === 'instrText') this.#fields.addCode({ text: element.text, struck, script });
      else if (name === 'fldChar') this.#markField(element, paragraph, false);
      else if (name === 'fldSimple') this.#collectSimpleField(element, paragraph, format);
      else if (name === 'r') this.#collectRun(element, paragraph, format);
      else if (name === 'txbxContent') {
        const blocks = this.read(element.children);
        this.#textBoxes.set(element, blocks);
        attached.push(...blocks);
      } else if (name === 'footnoteReference' || name === 'endnoteReference') this.#attachNote(element, paragraph);
      else if (name === 'commentReference') {
        const comment = this.#commentText(prefixed(element, 'id'));
        if (comment !== undefined) attached.push({ kind: 'comment', comment });
      } else if (name === 'object') attached.push(...legacyGraphicBlocks(element));
      else {
        if (name === 'sdt') markCheckBox(element);
        const before = attached.length;
        this.#collect(element, paragraph, format);
        if ((name === 'inline' || name === 'anchor') && child(element, 'graphic')) {
          attached.push(...graphicBlocks(element, this.#document, attached.splice(before), this.#textBoxes));
        } else attached.push(...legacyGraphicBlocks(element));
      }
    }
  }

  #collectRun(run: Element, paragraph: Paragraph, outer: RunFormat): void {
    const property = this.#styles.ofRun(run, paragraph.styles);
    if (switchedOn(property('vanish'))) {
      for (const mark of children(run, 'fldChar')) this.#markField(mark, paragraph, true);
      return;
    }
    this.#collect(run, paragraph, {
      struck: outer.struck || switchedOn(property('strike')) || switchedOn(property('dstrike')),
      script: scriptOf(setting(property('vertAlign'))),
      font: prefixed(property('rFonts'), 'ascii'),
    });
  }

  #markField(mark: Element, { runs }: Paragraph, isHidden: boolean): void {
    const type = prefixed(mark, 'fldCharType');
    if (type === 'separate') this.#fields.separate();
    else if (type === 'end') this.#fields.end(runs);
    else {
      if (!isHidden) this.#fields.add({ text: formFieldText(mark) }, runs);
      this.#fields.begin();
    }
  }

  #collectSimpleField(field: Element, paragraph: Paragraph, format: RunFormat): void {
    // Its code is an attribute, and looks as its first run does.
    const property = this.#styles.ofRun(descendants(field, 'r')[0] ?? field, paragraph.styles);
    const text = switchedOn(property('vanish')) ? '' : (prefixed(field, 'instr') ?? '');
    this.#fields.begin();
    this.#fields.addCode({ text, struck: switchedOn(property('strike')) || switchedOn(property('dstrike')) });
    this.#fields.separate();
    this.#collect(field, paragraph, format);
    this.#fields.end(paragraph.runs);
  }

  #attachNote(reference: Element, paragraph: Paragraph): void {
    const key = `${reference.name} ${prefixed(reference, 'id')}`;
    const note = this.#notes.get(key);
    if (!note) return;
    this.#notes.delete(key);
    const mark = `[^${++this.#noteCount}]`;
    const blocks = this.read(note.children);
    paragraph.runs.push({ text: mark });
    paragraph.attached.push(
      { kind: 'text', text: `${mark}: ${joinParagraphs(flattenText(blocks))}` },
      ...collectAsides(blocks),
    );
  }

  #table(table: Element): WordBlock[] {
    const rows = contents(table, 'tr').filter(
      (row) => !child(row, 'trPr', 'del') && !switchedOn(child(row, 'trPr', 'hidden')),
    );
    const cells = rows.map((row) => contents(row, 'tc').filter((cell) => !child(cell, 'tcPr', 'cellDel')));
    // A table of one column is a frame around ordinary text.
    if (cells.every((row) => row.length <= 1)) return cells.flat().flatMap((cell) => this.read(cell.children));

    const hasNested = descendants(table, 'tbl').length > 0;
    const columns = (value: string | undefined) => Math.min(Number(value ?? 0), MAX_COLUMNS);
    const above: Pick<GridCell, 'text' | 'fill'>[] = [];
    /** The cells so far that name a secret. Masking takes what is beside or under one for its value. */
    const labels: { row: number; start: number; end: number }[] = [];
    const placed = rows.map((row, index): GridRow => {
      let column = columns(setting(row, 'trPr', 'gridBefore'));
      const asides: Aside[] = [];
      const nested: NestedTable[] = [];
      const placedCells = cells[index].map((cell) => {
        const merge = child(cell, 'tcPr', 'vMerge');
        const isRepeated = merge !== undefined && setting(merge) !== 'restart';
        const start = column;
        if (!isRepeated) {
          const isSecret = () =>
            labels.some((label) => label.start === start || (label.row === index && label.end === start));
          const blocks = this.read(cell.children).map((block): WordBlock => {
            if (block.kind !== 'table' || isSecret()) return block;
            const name = `[table ${++this.#nestedCount}]`;
            nested.push({ ...block.table, name });
            return { kind: 'text', text: name };
          });
          above[start] = { text: joinParagraphs(flattenText(blocks)), fill: wordFill(child(cell, 'tcPr', 'shd')) };
          asides.push(...collectAsides(blocks));
        }
        column += columns(setting(cell, 'tcPr', 'gridSpan')) || 1;
        if (hasNested && above[start] && namesSecret([above[start]])) labels.push({ row: index, start, end: column });
        return { start, end: column, ...(above[start] ?? { text: '' }), isRepeated };
      });
      return { cells: placedCells, asides, nested, isHeader: switchedOn(child(row, 'trPr', 'tblHeader')) };
    });
    return [{ kind: 'table', table: layOutTable(placed) }];
  }
}

/**
 * Japanese Word turns spaces typed at the start of a line into an indent, of 50 for each. They are put back before Latin
 * text, which may be code. Before Japanese text they only open a paragraph.
 */
function codeIndent(paragraph: Element, text: string): string {
  const spaces = Number(prefixed(child(paragraph, 'pPr', 'ind'), 'firstLineChars')) / 50;
  return spaces > 0 && /^[!-~]{2}/.test(text) ? ' '.repeat(Math.min(spaces, MAX_INDENT)) : '';
}

/** The text of an element that is itself a piece of a line. */
function inlineText(element: Element, font: string | undefined): string | undefined {
  const { name } = element;
  if (name === 't') return inFont(element.text, font);
  if (name === 'oMath' || name === 'oMathPara') return mathText(element);
  if (name !== 'sym') return CHARACTERS.get(name);
  return inFont(String.fromCharCode(Number.parseInt(prefixed(element, 'char') ?? '', 16)), prefixed(element, 'font'));
}

/** Content controls and tracked insertions may wrap paragraphs, rows and cells alike. */
function unwrapped(elements: readonly Element[]): Element[] {
  return elements.flatMap((element) => {
    if (element.name === 'sdt') markCheckBox(element);
    return WRAPPERS.includes(element.name) ? unwrapped(element.children) : element;
  });
}

function contents(parent: Element, name: string): Element[] {
  return unwrapped(parent.children).filter((element) => element.name === name);
}

function isHiddenShape(element: Element): boolean {
  const properties = child(element, 'docPr') ?? child(element, 'cNvPr');
  return isTrue(properties?.attribute('hidden')) || /visibility:\s*hidden/.test(element.attribute('style') ?? '');
}

/** The text of each comment and reply, by id. `readText` reads paragraphs and tables. */
function commentReader(
  document: Part,
  readText: (content: readonly Element[]) => string,
): (id?: string) => string | undefined {
  const comments = children(document.related('comments').at(0)?.read('comments'), 'comment');
  const people = [...new Set(comments.map((comment) => prefixed(comment, 'author') ?? ''))];
  const unread = new Map(comments.map((comment) => [prefixed(comment, 'id'), comment]));
  return (id) => {
    const comment = unread.get(id);
    if (!comment) return undefined;
    unread.delete(id);
    blankMentions(comment);
    return withoutPeople(readText(comment.children), people);
  };
}
