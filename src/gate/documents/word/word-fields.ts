/**
 * Reads what Word's fields show. Most have a saved result, but form fields, symbols and equations have to be worked
 * out.
 */

import { decodeHTML } from 'entities/decode';
import { CHECKED, operand, type TextRun, UNCHECKED } from '../inline-text.ts';
import { inFont } from '../office/office-text.ts';
import { child, children, descendants, type Element, MadeElement, switchedOn } from '../office/xml.ts';
import { setting } from './styles.ts';

interface Field {
  code: TextRun[];
  /** Its code has ended, and what follows is its result. */
  isSeparated: boolean;
  hasResult: boolean;
}

/** The fields that are open, which may nest and may span runs and paragraphs. */
export class Fields {
  readonly #open: Field[] = [];

  begin(): void {
    this.#open.push({ code: [], isSeparated: false, hasResult: false });
  }

  separate(): void {
    const field = this.#open.at(-1);
    if (field) field.isSeparated = true;
  }

  /** Adds what the field's code shows to `shown`, if it had no result. */
  end(shown: TextRun[]): void {
    const field = this.#open.pop();
    if (!field || field.hasResult) return;
    const text = shownByCode(field.code.map((run) => run.text).join(''), shown.at(-1)?.text ?? '');
    // The text comes last in the code, before any closing brackets.
    const look = field.code.findLast((run) => /[^\s)]/.test(run.text));
    if (text) this.add({ ...look, text }, shown);
  }

  /** Adds text to `shown`, unless it lies within the code of a field. */
  add(run: TextRun, shown: TextRun[]): void {
    if (!run.text) return;
    if (this.#open.every(({ isSeparated }) => isSeparated)) shown.push(run);
    this.addCode(run);
  }

  /** The result of a field within another's code is part of that code. */
  addCode(run: TextRun): void {
    for (const field of this.#open.toReversed()) {
      if (!field.isSeparated) {
        field.code.push(run);
        return;
      }
      field.hasResult = true;
    }
  }
}

/** `before` is the text that the field follows. */
function shownByCode(code: string, before: string): string {
  const [, name = '', rest = ''] = /^\s*([a-z]+)(.*)$/is.exec(code) ?? [];
  switch (name.toUpperCase()) {
    case 'EQ':
      return spaceBeforeFraction(before, equationText(rest));
    case 'SYMBOL':
      return symbolText(rest);
    case 'MACROBUTTON':
    case 'GOTOBUTTON':
      // The first word names the macro or the place to go to.
      return rest
        .replace(/^\s*\S+/, '')
        .replace(/\\\* *(?:MERGE|CHAR)FORMAT/gi, '')
        .trim();
    default:
      return '';
  }
}

/** The character's number is in the font after `\f`. It is Unicode after `\u`, Shift_JIS after `\j`, and else ANSI. */
function symbolText(code: string): string {
  const number = Number(/^\s*(0x[\da-f]+|\d+)/i.exec(code)?.[1]);
  if (!(number > 0 && number <= 0x10ffff)) return '';
  if (/\\j/i.test(code)) {
    return new TextDecoder('shift_jis').decode(Uint8Array.from(number > 0xff ? [number >> 8, number] : [number]));
  }
  const [, quoted, bare] = /\\f\s*(?:"([^"]*)"|(\S+))/i.exec(code) ?? [];
  const character = String.fromCodePoint(number);
  const symbol = inFont(character, quoted ?? bare);
  // ANSI differs from Unicode only in this range, which HTML's numeric references read as ANSI too.
  return symbol === character && number >= 0x80 && number < 0xa0 ? decodeHTML(`&#${number};`) : symbol;
}

/** Replaces the glyph in a check box content control, which its author may choose, by the mark of its state. */
export function markCheckBox(control: Element): void {
  const checkBox = child(control, 'sdtPr', 'checkbox');
  const [run] = checkBox ? descendants(child(control, 'sdtContent'), 'r') : [];
  if (!run) return;
  const text = switchedOn(child(checkBox, 'checked')) ? CHECKED : UNCHECKED;
  run.children = [...children(run, 'rPr'), new MadeElement('t', {}, [], text)];
}

/** What a legacy check box or drop-down shows. It is in the mark that begins the field, which has no result. */
export function formFieldText(mark: Element): string {
  const checkBox = child(mark, 'ffData', 'checkBox');
  if (checkBox) return switchedOn(child(checkBox, 'checked') ?? child(checkBox, 'default')) ? CHECKED : UNCHECKED;
  const list = child(mark, 'ffData', 'ddList');
  return setting(children(list, 'listEntry')[Number(setting(list, 'result') ?? setting(list, 'default') ?? 0)]) ?? '';
}

/** Plain text, or a switch such as `\f(1,2)` with what it shows. */
interface Term {
  text: string;
  /** For text that `\s` raises or lowers: that text without its mark. */
  shifted?: string;
}

/** A switch with its options, such as `\s\up 9(` or `\b\lc\{(`; an escaped character; or any other one. */
const TOKEN = /\\([a-z])((?:\s*\\(?:[lrbfv]c\s*\\.|[a-z]{2}(?:\s*-?\d+)?))*)\s*\(|\\(.)|./gis;
/** These give the font and the alignment of furigana. */
const FORMAT_SWITCH = /\\\*\s*(?:"[^"]*"|[^\s\\]+)/g;
const ENCLOSURE = /^[○◯〇□△◇]$/;
const OPENING = '([{<';
const CLOSING = ')]}>';

/** Reads the code of an EQ field, which draws furigana, enclosed characters and simple equations such as `1/2`. */
function equationText(code: string): string {
  /** The field itself, then each switch or bracket that is open, with its arguments so far. */
  const open: { name: string; options: string; parts: Term[][] }[] = [{ name: '', options: '', parts: [[]] }];
  const add = (term: Term) => open[open.length - 1].parts.at(-1)?.push(term);
  const close = () => {
    const [{ name, options, parts }] = open.splice(-1);
    add(termOf(name, options, parts));
  };
  // The list separator is a semicolon where the decimal mark is a comma.
  const separator = /(?<!\\);/.test(code) && !/(?<![\\\d]),|(?<!\\),(?!\d)/.test(code) ? ';' : ',';
  for (const [token, name, options = '', escaped] of code.replace(FORMAT_SWITCH, '').matchAll(TOKEN)) {
    if (name || token === '(') open.push({ name: name?.toLowerCase() ?? '(', options, parts: [[]] });
    else if (token === ')' && open.length > 1) close();
    else if (token === separator && open.length > 1) open[open.length - 1].parts.push([]);
    else add({ text: escaped ?? token });
  }
  while (open.length > 1) close();
  return joinTerms(open[0].parts[0]);
}

/** A space keeps a fraction from running into the number before it: 1 and 1/2 is not `11/2`. */
function spaceBeforeFraction(before: string, text: string): string {
  return /\d/.test(before.slice(-1)) && /^\w+\//.test(text) ? ` ${text}` : text;
}

function joinTerms(terms: Term[]): string {
  return terms
    .map(({ text }, at) => spaceBeforeFraction(terms[at - 1]?.text ?? '', text))
    .join('')
    .trim();
}

function termOf(name: string, options: string, parts: Term[][]): Term {
  const texts = parts.map(joinTerms);
  const [first, second = '', third = ''] = texts;
  const option = (key: string) => new RegExp(String.raw`\\${key}\s*\\?(\d+|.|$)`, 'i').exec(options)?.[1];
  const script = (mark: string, text: string) => text && mark + operand(text);
  switch (name) {
    case '(':
      return { text: `(${texts.join(',')})` };
    case 'o':
      return { text: overlaid(parts) };
    case 'f':
      return { text: `${operand(first)}/${operand(second)}` };
    case 'r':
      return { text: first && second ? `${operand(second)}^(1/${operand(first)})` : `√${operand(second || first)}` };
    case 's':
      if (second) return { text: script('^', first) + script('_', second) };
      return { text: script(option('do') === undefined ? '^' : '_', first), shifted: first };
    case 'i': {
      const usual = option('su') !== undefined ? '∑' : option('pr') !== undefined ? '∏' : '∫';
      return { text: `${option('[fv]c') ?? usual}${script('_', first)}${script('^', second)} ${third}` };
    }
    case 'b': {
      const both = option('bc') ?? (option('[lr]c') ? '' : '(');
      const closing = both && (CLOSING[OPENING.indexOf(both)] ?? both);
      return { text: (option('lc') ?? both) + texts.join(', ') + (option('rc') ?? closing) };
    }
    case 'a': {
      const columns = Number(option('co')) || 1;
      return { text: texts.map((text, at) => (at === 0 ? '' : at % columns ? ', ' : '; ') + text).join('') };
    }
    default:
      return { text: texts.join(', ') };
  }
}

/** What `\o` draws, one part over another. */
function overlaid(parts: Term[][]): string {
  const layers = parts
    .map((terms) => ({
      text: joinTerms(terms.map(({ text, shifted }) => ({ text: shifted ?? text }))),
      isShifted: terms.every(({ text, shifted }) => shifted !== undefined || !text.trim()),
    }))
    .filter(({ text }) => text);
  const [outer, inner] = layers.toSorted((a, b) => Number(ENCLOSURE.test(b.text)) - Number(ENCLOSURE.test(a.text)));
  if (layers.length === 2 && ENCLOSURE.test(outer.text)) return enclosed(outer.text, inner.text);
  // Furigana is shifted off its word. Combined characters are both shifted, one half up and the other down.
  const level = layers.filter(({ isShifted }) => !isShifted);
  return (level.length > 0 ? level : layers).map(({ text }) => text).join('');
}

function enclosed(shape: string, text: string): string {
  if (shape === '□' && /^[✓✔レﾚ]$/.test(text)) return CHECKED;
  const number = Number(text.normalize('NFKC'));
  const isCircled = /[○◯〇]/.test(shape) && Number.isInteger(number) && number >= 1 && number <= 20;
  return isCircled ? String.fromCharCode('①'.charCodeAt(0) + number - 1) : `${shape}(${text})`;
}
