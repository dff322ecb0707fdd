/** Shortens text to a number of UTF-8 bytes, without splitting a character. */

const ELLIPSIS = '…';

export const bytesOf: (text: string) => number = Buffer.byteLength;

/** The size of these lines, each with its line end. */
export function bytesOfLines(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + bytesOf(line) + 1, 0);
}

/** The longest start of the text that fits, with no character split. */
export function startWithin(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(bytes))));
  return text.slice(0, read);
}

export function clipEnd(text: string, bytes: number): string {
  return bytesOf(text) <= bytes ? text : startWithin(text, bytes - bytesOf(ELLIPSIS)) + ELLIPSIS;
}

/** A window of a line that shows what stands at `focus`, with `…` where it is cut. */
function clipAround(line: string, focus: number, bytes: number): string {
  if (line.length <= bytes && bytesOf(line) <= bytes) return line;
  const after = bytesOf(line.slice(focus, focus + bytes));
  const before = [...line.slice(Math.max(0, focus - bytes), focus)];
  let room = Math.max(bytes / 3, bytes - after - bytesOf(ELLIPSIS));
  let start = focus;
  for (let character = before.pop(); character && bytesOf(character) <= room; character = before.pop()) {
    room -= bytesOf(character);
    start -= character.length;
  }
  // A sentence that starts within reach makes a better beginning than the middle of a word.
  const sentence = /^.*(。|\. )/.exec(line.slice(start, focus))?.[0].length ?? 0;
  if (start > 0) start += sentence;
  return clipEnd((start > 0 ? ELLIPSIS : '') + line.slice(start, start + bytes + 1), bytes);
}

const CELLS = /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)? \| /;

/** As `clipAround`, but a workbook's row keeps the cells that it opens with, since they say where it is. */
export function clipLine(line: string, focus: number, bytes: number): string {
  const cells = CELLS.exec(line)?.[0] ?? '';
  return cells + clipAround(line.slice(cells.length), Math.max(0, focus - cells.length), bytes - cells.length);
}

/** About what lines cost behind their numbers: a token for four ASCII characters or one Japanese, and none to indent. */
export function tokensOfNumbered(lines: readonly string[]): number {
  const text = lines.map((line) => line.trim()).join('');
  return text.length / 4 + (bytesOf(text) - text.length) * (3 / 8) + 3 * lines.length;
}
