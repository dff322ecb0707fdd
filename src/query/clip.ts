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
export function clipAround(line: string, focus: number, bytes: number): string {
  if (line.length <= bytes && bytesOf(line) <= bytes) return line;
  const after = bytesOf(line.slice(focus, focus + bytes));
  const before = [...line.slice(Math.max(0, focus - bytes), focus)];
  let room = Math.max(bytes / 3, bytes - after - bytesOf(ELLIPSIS));
  let start = focus;
  for (let character = before.pop(); character && bytesOf(character) <= room; character = before.pop()) {
    room -= bytesOf(character);
    start -= character.length;
  }
  return clipEnd((start > 0 ? ELLIPSIS : '') + line.slice(start, start + bytes + 1), bytes);
}
