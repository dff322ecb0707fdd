// Finds the bodies of private keys, however they are quoted.
import { isRandom } from './randomness.ts';
import { matchAt, type Span } from './span.ts';

export const KEY_OPENINGS = ['PRIVATE KEY', 'Private-Lines'];
const OPENING = /PRIVATE KEY(?<=BEGIN [A-Z\d ]{0,24}PRIVATE KEY)(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/y;
// The pieces of a block, however it is quoted: its end, a header, an escaped line break, or a run of base64.
const PIECE =
  /(-{4,5} ?(?:END|BEGIN)|Private-MAC)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|\\{1,4}[nrt]|&#x?[\dAD]{1,2};|((?:\\\/|[A-Za-z\d+/=])[A-Za-z\d+/=]*(?:\\\/[A-Za-z\d+/=]*){0,200})/g;
const BREAK = /^(?:\s|\\+[nrt]|&#x?[\dAD]{1,2};|\\)*$/;
const ENDS_A_PIECE = /[\\"'`&<\n]| *(?:-{4}|\n|$)/y;
/** How much other text (quotes, calls, indentation) may stand between two pieces of one key. */
const LONGEST_GAP = 200;

/** Finds the body of each private key: on plain lines, in one string, in joined literals, or cut off. */
export function findPrivateKeys(text: string, starts: readonly number[]): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const at of starts) {
    if (at >= done && matchAt(OPENING, text, at)) done = readBody(text, OPENING.lastIndex, spans);
  }
  return spans;
}

const MORE_THAN_SIGNS = /[^+/]/;
const ONE_LINE_BREAK = /^(?:\n[ \t]*|\\+[nr]?)$/;

/** Adds the pieces of the body that starts at `start`, and returns where they end. */
function readBody(text: string, start: number, spans: Span[]): number {
  let end = start;
  let last: Span | undefined;
  const add = (piece: Span) => {
    if (last && BREAK.test(text.slice(last.end, piece.start))) last.end = piece.end;
    else {
      last = piece;
      spans.push(piece);
    }
    end = piece.end;
  };
  // The last line of a key can be as short as a word, so it is known only by where it stands.
  let tail: Span | undefined;
  for (let piece = matchAt(PIECE, text, start); piece && piece.index - end <= LONGEST_GAP; piece = PIECE.exec(text)) {
    const [, closing, run] = piece;
    if (closing) {
      if (tail) add(tail);
      return end;
    }
    const span = { start: piece.index, end: PIECE.lastIndex, rule: 'private-key' };
    if (run === undefined) {
      if (piece[0].includes(': ') && !last) end = span.end;
    } else if (run.length >= 40 || (run.length >= 16 && isRandom(run))) {
      if (tail && BREAK.test(text.slice(tail.end, span.start))) add(tail);
      add(span);
      tail = undefined;
    } else if (last && !tail && MORE_THAN_SIGNS.test(run) && run !== '=' && matchAt(ENDS_A_PIECE, text, span.end)) {
      // Padding or a PGP checksum is surely the key's.
      if (run.includes('=') && run.length % 4 <= 1) add(span);
      else tail = span;
    }
  }
  if (tail && ONE_LINE_BREAK.test(text.slice(end, tail.start))) add(tail);
  return end;
}
