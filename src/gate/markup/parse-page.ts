/** Parses HTML into the lines that a reader sees. No style sheet is applied, and no script is run. */
import { type Handler, Parser } from 'htmlparser2';
import { CHECKED, UNCHECKED } from '../documents/inline-text.ts';
import { wordSet } from '../secrets/rule-helpers.ts';
import { PageTable } from './page-table.ts';
import { LAST_HEADING_LEVEL, MAX_LINES, type PageLine, PageWriter, type Style } from './page-writer.ts';
import { TemplateSigns } from './template-signs.ts';

export interface ParsedPage {
  lines: PageLine[];
  signs: TemplateSigns;
  /** Whether text was hidden or a row was broken, so that parsing it `whole` would give other lines. */
  isPartial: boolean;
}

/** What holds within an element. */
interface ElementContext extends Style {
  isSkipped?: boolean;
  isScript?: boolean;
  /** A page about templates shows their syntax in these. */
  isSample?: boolean;
  isInSvg?: boolean;
  /** In a note or a menu, whose heading does not head the text after it. */
  isAside?: boolean;
  /** In a link to a place on a page. */
  isInAnchor?: boolean;
  list?: { indent: string; next?: number };
  /** A definition list: the level of its terms as headings, and how many lines came before it. */
  terms?: { level: number; firstLine: number };
  table?: PageTable;
}

const SKIPPED = wordSet('script style template noscript iframe datalist rt rp xml annotation annotation-xml');
const BLOCKS = wordSet(`address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form header hgroup hr legend li listing main menu nav ol p pre section summary textarea ul xmp`);
/** Boxes, which stand apart from the words beside them. */
const SPACED = wordSet('button select option label img input text tspan');
const PREFORMATTED = wordSet('pre textarea listing xmp');
const SAMPLES = wordSet('pre code tt kbd samp textarea');
const STRUCK = wordSet('s del strike');
const ASIDES = wordSet('aside nav');
const ASIDE_KIND = /(?:^| )(?:admonition|note|tip|warning|caution|important|navigation|search)(?: |$)/;
const HEADING = /^h[1-6]$/;
const HIDING = /display\s*:\s*none|visibility\s*:\s*hidden/i;
/** The sign that links to a heading, or back to the top. */
const ANCHOR_SIGN = /^\s*[¶#§†↑🔗\p{Co}]\s*$/u;
const FILE_NAME = /\.(png|jpe?g|gif|svg|webp|bmp)$/i;
/** A row goes on in a new line at the first paragraph after this much of its markup. */
const MAX_ROW_MARKUP = 4000;
const ROOM_FOR_MERGED_CELLS = 100_000;
const MAX_LIST_INDENT = 16;
/** The parser's time grows with the square of the depth. Browsers stop nesting at 512. */
const MAX_DEPTH = 2000;

/** Undefined if it nests too deeply or has too many lines. `whole` is for masking: hidden text is read too, and rows stay on one line. */
export function parsePage(markup: string, whole = false): ParsedPage | undefined {
  const handler = new PageHandler(markup, whole);
  handler.parser.end(markup);
  handler.writer.breakLine();
  const { writer, signs, isPartial, isTooLarge } = handler;
  return isTooLarge ? undefined : { lines: writer.lines, signs, isPartial };
}

class PageHandler implements Partial<Handler> {
  readonly writer: PageWriter;
  readonly signs = new TemplateSigns();
  readonly parser: Parser = new Parser(this, { recognizeSelfClosing: true, recognizeCDATA: true });
  isPartial = false;
  isTooLarge = false;
  readonly #outer: ElementContext[] = [];
  #context: ElementContext = {};
  #isInCdata = false;

  constructor(
    private readonly markup: string,
    private readonly whole: boolean,
  ) {
    this.writer = new PageWriter(markup.length + ROOM_FOR_MERGED_CELLS);
  }

  onopentag(name: string, attributes: Record<string, string>): void {
    const outer = this.#context;
    if (this.#outer.push(outer) > MAX_DEPTH) this.#giveUp();
    this.signs.addTag(name, attributes, this.#outer.length);
    if (outer.isSkipped) return;
    const isUnseen = SKIPPED.has(name) || (outer.isInSvg && (name === 'title' || name === 'desc'));
    if (isUnseen || this.#isHidden(name, attributes)) {
      this.#set({ isSkipped: true, isScript: name === 'script' && !attributes.type?.includes('json') });
      return;
    }
    if (STRUCK.has(name) || attributes.style?.includes('line-through')) this.#set({ isStruck: true });
    if (ASIDES.has(name) || (name === 'div' && ASIDE_KIND.test(attributes.role ?? attributes.class ?? '')))
      this.#set({ isAside: true });
    if (SAMPLES.has(name)) this.#set({ isSample: true });
    if (BLOCKS.has(name)) this.#breakBlock(true);
    else if (SPACED.has(name) && (name !== 'tspan' || 'x' in attributes)) this.writer.space();
    if (PREFORMATTED.has(name)) this.#set({ isPreformatted: !(this.whole && outer.table?.isInCell) });
    if (HEADING.test(name)) this.#openHeading(Number(name[1]));
    else this.#openOther(name, attributes);
  }

  onclosetag(name: string): void {
    const { isSkipped, table, terms } = this.#context;
    // A tag that the file's end cuts short is closed without having been opened.
    this.#context = this.#outer.pop() ?? {};
    if (isSkipped) return;
    if (BLOCKS.has(name)) this.#breakBlock(true);
    else if (name === 'title' || HEADING.test(name)) {
      this.writer.level = undefined;
      this.#breakBlock(true);
    } else if (name === 'td' || name === 'th') table?.closeCell();
    else if (name === 'tr') table?.closeRow();
    else if (name === 'table') table?.close();
    else if (SPACED.has(name) && name !== 'tspan') this.writer.space();
    if (name === 'li') this.writer.prefix = '';
    else if (name === 'dt') this.writer.level = undefined;
    else if (name === 'dl' && terms) this.writer.endTerms(terms.level, terms.firstLine);
  }

  ontext(text: string): void {
    const context = this.#context;
    if (context.isScript) this.signs.addScript(text);
    if (context.isSkipped) return;
    const end = this.parser.endIndex + (this.#isInCdata ? -2 : 1);
    if (context.isInAnchor && this.markup.startsWith('</a', end) && ANCHOR_SIGN.test(text)) return;
    const isCopy = this.markup.startsWith(text, end - text.length);
    // The parser gives each character reference by itself.
    const start = isCopy ? end - text.length : this.markup.lastIndexOf('&', end - 1);
    if (isCopy && !context.isSample && !this.#isInCdata) this.signs.addText(text);
    if (context.isPreformatted && context.table?.isInCell) this.isPartial ||= text.includes('\n');
    // Confluence keeps its code blocks as CDATA.
    this.writer.text(text, start, end, this.#isInCdata ? { ...context, isPreformatted: true } : context);
    if (
      this.writer.lines.length > MAX_LINES ||
      (text.length > MAX_LINES && text.split('\n', MAX_LINES + 1).length > MAX_LINES)
    )
      this.#giveUp();
  }

  oncdatastart(): void {
    this.#isInCdata = true;
    if (!this.#context.isSkipped) this.#breakBlock(true);
  }

  oncdataend(): void {
    this.#isInCdata = false;
    if (!this.#context.isSkipped) this.#breakBlock(true);
  }

  onprocessinginstruction(name: string): void {
    this.signs.addInstruction(name);
  }

  #giveUp(): void {
    this.isTooLarge = true;
    this.parser.pause();
  }

  #set(changes: ElementContext): void {
    this.#context = { ...this.#context, ...changes };
  }

  /** An element with an id is there for a script to show: it is a tab or a fold, which the reader can open. */
  #isHidden(name: string, { hidden, style, id, role }: Record<string, string>): boolean {
    if (this.whole || !((hidden !== undefined && hidden !== 'until-found') || (style && HIDING.test(style))))
      return false;
    const isHidden = id === undefined && role !== 'tabpanel' && name !== 'body' && name !== 'html';
    this.isPartial ||= isHidden;
    return isHidden;
  }

  #breakBlock(isParagraph: boolean): void {
    const { writer } = this;
    if (!this.#context.table?.isInCell) writer.breakLine();
    else if (this.whole || this.parser.endIndex - (writer.line?.start ?? Infinity) <= MAX_ROW_MARKUP) {
      writer.breakInCell(isParagraph);
    } else {
      this.isPartial = true;
      writer.wrapCell();
    }
  }

  #openHeading(level: number): void {
    const { table } = this.#context;
    if ((this.#context.isAside && level > 1) || (this.whole && table?.isInCell)) this.#breakBlock(true);
    else {
      this.isPartial ||= table?.isInCell ?? false;
      table?.makeFrame();
      this.writer.breakLine();
      this.writer.level = level;
    }
  }

  #openOther(name: string, attributes: Record<string, string>): void {
    const { writer } = this;
    const { table, list, terms, isPreformatted } = this.#context;
    if (name === 'a' && attributes.href !== undefined) {
      // A style sheet parts the links of a menu.
      if (this.markup.endsWith('</a>', this.parser.startIndex) && !isPreformatted) writer.space();
      this.#set({ isLink: true, isInAnchor: attributes.href.includes('#') });
    } else if (name === 'td' || name === 'th') {
      if (table) table.openCell(name === 'th', attributes);
      else writer.space();
    } else if (name === 'tr') {
      if (table) table.closeRow();
      else writer.breakLine();
    } else if (name === 'table') {
      table?.makeFrame();
      writer.breakLine();
      this.#set({ table: new PageTable(writer), list: undefined });
    } else if (name === 'br') {
      if (writer.line?.level === undefined) this.#breakBlock(false);
      else writer.space();
    } else if (name === 'ul' || name === 'ol') {
      const indent = list ? `${list.indent}  `.slice(0, MAX_LIST_INDENT) : '';
      const isNumbered = name === 'ol' && (attributes.type ?? '1') === '1';
      this.#set({ list: { indent, next: isNumbered ? Number(attributes.start) || 1 : undefined } });
    } else if (name === 'li' && !table?.isInCell) {
      if (list?.next !== undefined) list.next = (Number(attributes.value) || list.next) + 1;
      writer.prefix = `${list?.indent ?? ''}${list?.next === undefined ? '-' : `${list.next - 1}.`} `;
    } else if (name === 'dl')
      this.#set({ terms: { level: (terms?.level ?? LAST_HEADING_LEVEL) + 1, firstLine: writer.lines.length } });
    // A term that can be linked to is an entry of a reference, such as a setting or a function.
    else if (name === 'dt' && attributes.id && terms && !table?.isInCell) writer.level = terms.level;
    else if (name === 'title' && writer.lines.length === 0) this.#openHeading(0);
    else if (name === 'svg') this.#set({ isInSvg: true });
    else if (name === 'sup') this.#set({ isRaised: true });
    else if (name === 'img' && !FILE_NAME.test(attributes.alt)) this.#writeAttribute('alt', attributes.alt);
    else if (name === 'input') this.#writeInput(attributes);
  }

  #writeInput({ type = 'text', value, checked }: Record<string, string>): void {
    if (/^(checkbox|radio)$/i.test(type)) {
      const at = this.parser.endIndex;
      this.writer.text(checked === undefined ? UNCHECKED : CHECKED, at, at, this.#context);
    } else if (this.whole || !/^(hidden|password)$/i.test(type)) this.#writeAttribute('value', value);
    else if (value) this.isPartial = true;
  }

  #writeAttribute(name: keyof typeof ATTRIBUTES, value: string | undefined): void {
    if (!value) return;
    const { startIndex, endIndex } = this.parser;
    const [start, end] =
      ATTRIBUTES[name].exec(this.markup.slice(startIndex, endIndex))?.indices?.findLast(Boolean) ?? [];
    if (start === undefined || end === undefined) return;
    this.writer.text(value, startIndex + start, startIndex + end, { ...this.#context, isPreformatted: false });
  }
}

/** The parser does not say where in a tag an attribute's value is. */
const valuePattern = (name: string): RegExp =>
  new RegExp(`[\\s"']${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'di');
const ATTRIBUTES = { alt: valuePattern('alt'), value: valuePattern('value') };
