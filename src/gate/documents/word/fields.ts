// Follows Word's fields through a text. Most show a saved result, but a few are drawn from their code alone.
import { decodeHTML } from 'entities/decode';
import { inFont } from '../office/symbols.ts';
import type { Run } from '../runs.ts';
import { apart, equationText } from './eq-field.ts';

interface Field {
  code: Run[];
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
  end(shown: Run[]): void {
    const field = this.#open.pop();
    if (!field || field.hasResult) return;
    const text = shownByCode(field.code.map((run) => run.text).join(''), shown.at(-1)?.text ?? '');
    // The text comes last in the code, before any closing brackets.
    const look = field.code.findLast((run) => /[^\s)]/.test(run.text));
    if (text) this.add({ ...look, text }, shown);
  }

  /** Adds text to `shown`, unless it lies within the code of a field. */
  add(run: Run, shown: Run[]): void {
    if (!run.text) return;
    if (this.#open.every(({ isSeparated }) => isSeparated)) shown.push(run);
    this.addCode(run);
  }

  /** The result of a field within another's code is part of that code. */
  addCode(run: Run): void {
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
      return apart(before, equationText(rest));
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
