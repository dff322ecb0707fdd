/**
 * Parses XML in two steps, since most of an Office file is never looked at: unused styles, empty cells, the looks of
 * shapes. One pass checks the syntax and notes where each element lies. An element's children, attributes and text are
 * made only when they are asked for. No entity that a document defines is expanded, and nothing is opened.
 */

import { doubled } from '../../../collections.ts';
import { MEBIBYTE } from '../extraction.ts';
import { descendants, type Element } from './xml.ts';

/** Hands over each child of `parent`, the root or a child of it, so that a large part is never held whole as objects. */
export interface Streaming {
  parent: string;
  each: (element: Element) => void;
}

/** Returns the root. Throws on bad syntax, but on a reference to a forbidden character only once it is read. */
export function parseXml(bytes: Buffer, streaming?: Streaming): Element {
  const root = new LazyElement(new Markup(bytes), 0);
  if (streaming) {
    for (const parent of root.name === streaming.parent ? [root] : root.children) {
      if (parent.name === streaming.parent && parent instanceof LazyElement) parent.forEachChild(streaming.each);
    }
  }
  return root;
}

const SPACE = '[ \\t\\r\\n]';
const CONTROLS = '\\0-\\x08\\v\\f\\x0e-\\x1f';
const NAME = '[A-Za-z_:\\x80-\\xff][\\w:.\\x80-\\xff-]*';
const QUOTED = `"[^"]*"|'[^']*'`;
const COMMENT = `<!--[^${CONTROLS}-]*(?:-[^${CONTROLS}-]+)*-->`;
const INSTRUCTION = `<\\?[^${CONTROLS}]*?\\?>`;
const CDATA = `<!\\[CDATA\\[[^${CONTROLS}]*?\\]\\]>`;
const DOCTYPE = `<!DOCTYPE(?:[^"'[>]|${QUOTED}|\\[(?:[^"'<\\]]|${QUOTED}|${COMMENT}|<(?!!--))*\\])*>`;

function charactersUpTo(end: string): string {
  const plain = `[^${end}<&${CONTROLS}]*`;
  return `${plain}(?:&(?:lt|gt|amp|quot|apos|#\\d+|#x[\\dA-Fa-f]+);${plain})*`;
}

const sticky = (pattern: string) => new RegExp(pattern, 'y');
const VALUE = `"${charactersUpTo('"')}"|'${charactersUpTo("'")}'`;
const START_TAG = sticky(`<${NAME}(?:${SPACE}+${NAME}${SPACE}*=${SPACE}*(?:${VALUE}))*${SPACE}*/?>`);
const TAG_END = sticky(`${SPACE}*>`);
const TEXT = sticky(charactersUpTo(''));
const OTHER_CONTENT = sticky(`${COMMENT}|${INSTRUCTION}|${CDATA}`);
const BEFORE_ROOT = sticky(`^\\xef\\xbb\\xbf|${SPACE}+|${COMMENT}|${INSTRUCTION}|${DOCTYPE}`);
const AFTER_ROOT = sticky(`${SPACE}+|${COMMENT}|${INSTRUCTION}`);

const BLANK = 0x20;
const BANG = 0x21;
const QUOTE = 0x22;
const AMPERSAND = 0x26;
const APOSTROPHE = 0x27;
const HYPHEN = 0x2d;
const SLASH = 0x2f;
const COLON = 0x3a;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;

/** An element's record has where its start tag starts, where it ends, and the record after its descendants'. */
const START = 0;
const CONTENT = 1;
const NEXT = 2;
const RECORD_LENGTH = 3;

function malformed(): never {
  throw new Error('The XML is not well-formed.');
}

function endsName(byte: number): boolean {
  return byte <= BLANK || byte === GREATER || byte === SLASH || byte === EQUALS;
}

const MAX_COPIED_BYTES = 16 * MEBIBYTE;

/** A whole document, whose syntax is checked. Positions count bytes of UTF-8. */
class Markup {
  readonly bytes: Buffer;
  /** One for each element, in the order of their start tags. */
  readonly records: Int32Array;
  /** Slicing this copy is quicker than decoding. A very large document does without, to leave the memory for its cells. */
  private readonly latin1: string | undefined;

  constructor(bytes: Buffer) {
    // The packaging standard allows UTF-8, and UTF-16 behind a byte order mark.
    const utf16 = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : undefined;
    this.bytes = utf16 ? Buffer.from(new TextDecoder(utf16).decode(bytes)) : bytes;
    const latin1 = this.bytes.toString('latin1');
    this.records = locateElements(this.bytes, latin1);
    this.latin1 = latin1.length <= MAX_COPIED_BYTES ? latin1 : undefined;
  }

  /** A name, or the value of an attribute. */
  value(start: number, end: number): string {
    return this.plain(start, end) ?? resolved(this.decoded(start, end).replace(/[\t\n]/g, ' '));
  }

  /** From the end of a start tag up to the next tag. */
  text(from: number): string {
    const { bytes } = this;
    if (bytes[from - 2] === SLASH) return '';
    let text = '';
    for (let at = from; ; ) {
      let end = at;
      while (bytes[end] !== LESS) end++;
      text += this.plain(at, end) ?? resolved(this.decoded(at, end));
      if (bytes[end + 1] === QUESTION) at = bytes.indexOf('?>', end + '<?'.length) + '?>'.length;
      else if (bytes[end + 1] !== BANG) return text;
      else if (bytes[end + 2] === HYPHEN) at = bytes.indexOf('-->', end + '<!--'.length) + '-->'.length;
      else {
        at = bytes.indexOf(']]>', end) + ']]>'.length;
        text += this.decoded(end + '<![CDATA['.length, at - ']]>'.length);
      }
    }
  }

  private decoded(start: number, end: number): string {
    return this.bytes.toString('utf8', start, end).replace(/\r\n?/g, '\n');
  }

  /** Undefined unless each byte stands for itself. */
  private plain(start: number, end: number): string | undefined {
    for (let at = start; at < end; at++) {
      const byte = this.bytes[at];
      if (byte < BLANK || byte === AMPERSAND || byte >= 0x80) return undefined;
    }
    return this.latin1?.slice(start, end) ?? this.bytes.toString('latin1', start, end);
  }
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const XML_CHARACTER = /[\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

function resolved(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(#?)(\w+);/g, (_, isNumber: string, name: string) => {
    const character = isNumber ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name];
    return XML_CHARACTER.test(character) ? character : malformed();
  });
}

/** Where the pattern ends, which must match something at `at`. */
function skip(pattern: RegExp, latin1: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(latin1) && pattern.lastIndex > at ? pattern.lastIndex : malformed();
}

/** `latin1` has a character for each byte, for the patterns. */
function locateElements(bytes: Buffer, latin1: string): Int32Array {
  let at = 0;
  for (BEFORE_ROOT.lastIndex = 0; BEFORE_ROOT.test(latin1); ) at = BEFORE_ROOT.lastIndex;
  let records = new Int32Array(RECORD_LENGTH * (1 + (bytes.length >> 5)));
  let length = 0;
  const open: number[] = [];
  do {
    const second = bytes[at + 1];
    if (bytes[at] !== LESS) at = skip(TEXT, latin1, at);
    else if (second === BANG || second === QUESTION) at = skip(OTHER_CONTENT, latin1, at);
    else if (second === SLASH) {
      const record = open.pop() ?? malformed();
      records[record + NEXT] = length;
      at += 2;
      for (let name = records[record + START] + 1; !endsName(bytes[name]); name++, at++) {
        if (bytes[at] !== bytes[name]) malformed();
      }
      at = bytes[at] === GREATER ? at + 1 : skip(TAG_END, latin1, at);
    } else {
      if (length === records.length) records = doubled(records);
      records[length + START] = at;
      at = skip(START_TAG, latin1, at);
      records[length + CONTENT] = at;
      records[length + NEXT] = length + RECORD_LENGTH;
      if (bytes[at - 2] !== SLASH) open.push(length);
      length += RECORD_LENGTH;
    }
  } while (open.length > 0);
  while (at < bytes.length) at = skip(AFTER_ROOT, latin1, at);
  return length > 0 ? records : malformed();
}

const NO_CHILDREN: readonly Element[] = [];

class LazyElement implements Element {
  readonly name: string;
  private readonly nameEnd: number;
  private ownAttributes: Record<string, string> | undefined;
  private ownChildren: readonly Element[] | undefined;
  private ownText: string | undefined;

  constructor(
    private readonly markup: Markup,
    private readonly record: number,
  ) {
    const { bytes, records } = markup;
    let start = records[record + START] + 1;
    let end = start;
    for (; !endsName(bytes[end]); end++) if (bytes[end] === COLON) start = end + 1;
    this.name = markup.value(start, end);
    this.nameEnd = end;
    if (records[record + NEXT] === record + RECORD_LENGTH) this.ownChildren = NO_CHILDREN;
  }

  get attributes(): Record<string, string> {
    if (!this.ownAttributes) {
      this.ownAttributes = {};
      this.readAttributes('', this.ownAttributes);
    }
    return this.ownAttributes;
  }

  attribute(name: string): string | undefined {
    return this.readAttributes(name);
  }

  /** Goes through the start tag, and returns the value of `wanted`. Those before it are put in `all`. */
  private readAttributes(wanted: string, all?: Record<string, string>): string | undefined {
    const { markup } = this;
    const { bytes } = markup;
    for (let at = this.nameEnd; ; at++) {
      while (bytes[at] <= BLANK) at++;
      if (bytes[at] === SLASH || bytes[at] === GREATER) return undefined;
      const nameStart = at;
      while (!endsName(bytes[at])) at++;
      const nameEnd = at;
      while (bytes[at] !== QUOTE && bytes[at] !== APOSTROPHE) at++;
      const quote = bytes[at++];
      const start = at;
      while (bytes[at] !== quote) at++;
      let same = 0;
      while (same < wanted.length && bytes[nameStart + same] === wanted.charCodeAt(same)) same++;
      if (same === wanted.length && nameStart + same === nameEnd) return markup.value(start, at);
      if (all) all[markup.value(nameStart, nameEnd)] = markup.value(start, at);
    }
  }

  get text(): string {
    this.ownText ??= this.markup.text(this.markup.records[this.record + CONTENT]);
    return this.ownText;
  }

  set text(text: string) {
    this.ownText = text;
  }

  get children(): readonly Element[] {
    if (!this.ownChildren) {
      const children: Element[] = [];
      this.forEachChild((element) => children.push(element));
      this.ownChildren = children;
    }
    return this.ownChildren;
  }

  set children(children: readonly Element[]) {
    this.ownChildren = children;
  }

  forEachChild(each: (element: Element) => void): void {
    const { records } = this.markup;
    const end = records[this.record + NEXT];
    for (let record = this.record + RECORD_LENGTH; record < end; record = records[record + NEXT]) {
      const element = new LazyElement(this.markup, record);
      if (element.name === 'AlternateContent') for (const chosen of chosenAlternative(element)) each(chosen);
      else each(element);
    }
  }
}

/** Office writes newer content twice, once for older programs. Reading both would double its text. */
function chosenAlternative({ children }: Element): readonly Element[] {
  const hasContent = (branch: Element) =>
    ['t', 'instrText', 'graphic', 'numFmt'].some((name) => descendants(branch, name).length > 0);
  return (children.find(hasContent) ?? children.findLast((branch) => branch.children.length > 0))?.children ?? [];
}
