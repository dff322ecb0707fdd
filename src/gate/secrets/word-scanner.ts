/** Finds where the words that trigger the masking rules occur, in one fast pass over a text. */

/** Folds ASCII case. It also confuses some punctuation, which the rules that follow tell apart. */
const FOLD = 0x20;
const ANY_BYTE = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => byte & FOLD);
const HASHES = 1 << 14;
const CHUNK = 1 << 15;

/** Hashes the first three of four bytes into 14 bits. */
const hashOf = (four: number) => Math.imul((four | 0x202020) << 8, -1640531535) >>> 18;

// Text is scanned as the low bytes of its characters: a buffer reads several times faster than charCodeAt.
const bytes = Buffer.alloc(CHUNK + 4);
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const hits = new Int32Array(CHUNK / 2);

const NO_ENTRIES: Entry[] = [];

interface Entry {
  list: number;
  codes: number[];
  /** Which character of the word the four bytes start with: -1 is the one before it. */
  from: number;
  /** The bits of those four bytes that the word decides, and their values. */
  known: number;
  expected: number;
}

/**
 * Returns a function that finds, in one pass and ignoring case, where the ASCII words of each list start. This pass is
 * all that most text ever meets, and it costs the same however many words there are.
 */
export function wordScanner(lists: readonly (readonly string[])[]): (text: string) => number[][] {
  const entries = Array.from({ length: HASHES }, (): Entry[] => NO_ENTRIES);
  // For each hash of three characters, one bit for each character that may come fourth.
  const fourths = new Int32Array(HASHES);
  for (const [list, words] of lists.entries()) {
    for (const word of words) {
      const codes = Array.from(word, (character) => character.charCodeAt(0) | FOLD);
      // Only every second position is looked at, so each word is entered twice, one character apart.
      for (const from of [0, codes.length > 3 ? 1 : -1]) {
        const fourth = codes[from + 3];
        const pack = (byteOf: (code: number) => number) =>
          [0, 1, 2, 3].reduce((four, place) => four | (byteOf(codes[from + place] ?? 0) << (8 * place)), 0);
        const entry = {
          list,
          codes,
          from,
          known: pack((code) => code && 0xff ^ FOLD),
          expected: pack((code) => code & ~FOLD),
        };
        for (const hash of hashWindows(codes, from)) {
          fourths[hash] |= fourth === undefined ? -1 : 1 << fourth;
          entries[hash] = [...entries[hash], entry];
        }
      }
    }
  }

  return (text) => {
    const found = lists.map((): number[] => []);
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      bytes.write(text.slice(offset, offset + bytes.length), 'latin1');
      const count = scanChunk(fourths, view, Math.min(CHUNK, text.length - offset));
      collectWords(entries, text, offset, count, found);
    }
    return found;
  };
}

/** The hashes of three characters of a word, where a place outside the word may hold anything. */
function hashWindows(codes: number[], from: number): number[] {
  let windows = [0];
  for (const place of [0, 1, 2]) {
    const code = codes[from + place];
    const choices = code === undefined ? ANY_BYTE : [code];
    windows = windows.flatMap((window) => choices.map((choice) => window | (choice << (8 * place))));
  }
  return windows.map(hashOf);
}

/** Fills `hits` with the positions that may be in a word, and returns their number. */
function scanChunk(fourths: Int32Array, input: DataView, length: number): number {
  let count = 0;
  for (let at = 0; at < length; at += 2) {
    const four = input.getInt32(at, true);
    if ((fourths[hashOf(four)] >>> (four >>> 24)) & 1) hits[count++] = at;
  }
  return count;
}

/** Adds to `found` the words that the first `count` of `hits` are in, keeping each list sorted and free of repeats. */
function collectWords(entries: Entry[][], text: string, offset: number, count: number, found: number[][]): void {
  for (let hit = 0; hit < count; hit++) {
    const at = hits[hit];
    const four = view.getInt32(at, true);
    for (const entry of entries[hashOf(four)]) {
      const start = offset + at - entry.from;
      if ((four & entry.known) !== entry.expected || !hasWordAt(text, start, entry.codes)) continue;
      const starts = found[entry.list];
      let place = starts.length;
      while (place > 0 && starts[place - 1] > start) place--;
      if (place > 0 && starts[place - 1] === start) continue;
      if (place === starts.length) starts.push(start);
      else starts.splice(place, 0, start);
    }
  }
}

function hasWordAt(text: string, start: number, codes: number[]): boolean {
  let same = 0;
  while (same < codes.length && (text.charCodeAt(start + same) | FOLD) === codes[same]) same++;
  return same === codes.length;
}
