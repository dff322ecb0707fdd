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

interface Entry {
  list: number;
  codes: number[];
  /** Which character of the word the four bytes start with: -1 is the one before it. */
  from: number;
}

/**
 * Returns a function that finds, in one pass and ignoring case, where the ASCII words of each list start. This pass is
 * all that most text ever meets, and it costs the same however many words there are.
 */
export function wordScanner(lists: readonly (readonly string[])[]): (text: string) => number[][] {
  const entries = new Map<number, Entry[]>();
  // For each hash of three characters, one bit for each character that may come fourth.
  const fourths = new Int32Array(HASHES);
  for (const [list, words] of lists.entries()) {
    for (const word of words) {
      const codes = Array.from(word, (character) => character.charCodeAt(0) | FOLD);
      // Only every second position is looked at, so each word is entered twice, one character apart.
      for (const from of [0, codes.length > 3 ? 1 : -1]) {
        const fourth = codes[from + 3];
        for (const hash of hashesOf(codes, from)) {
          fourths[hash] = (fourths[hash] ?? 0) | (fourth === undefined ? -1 : 1 << fourth);
          entries.set(hash, [...(entries.get(hash) ?? []), { list, codes, from }]);
        }
      }
    }
  }

  return (text) => {
    const found = lists.map((): number[] => []);
    for (let offset = 0; offset < text.length; offset += CHUNK) {
      bytes.write(text.slice(offset, offset + bytes.length), 'latin1');
      const count = scanChunk(fourths, view, Math.min(CHUNK, text.length - offset));
      for (const at of hits.subarray(0, count)) {
        for (const { list, codes, from } of entries.get(hashOf(view.getInt32(at, true))) ?? []) {
          if (hasWordAt(text, offset + at - from, codes)) found[list]?.push(offset + at - from);
        }
      }
    }
    return found.map((starts) => (starts.length > 1 ? [...new Set(starts)].sort((a, b) => a - b) : starts));
  };
}

/** The hashes of three characters of a word, where a place outside the word may hold anything. */
function hashesOf(codes: number[], from: number): number[] {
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
    if (((fourths[hashOf(four)] ?? 0) >>> (four >>> 24)) & 1) hits[count++] = at;
  }
  return count;
}

function hasWordAt(text: string, start: number, codes: number[]): boolean {
  let same = 0;
  while (same < codes.length && (text.charCodeAt(start + same) | FOLD) === codes[same]) same++;
  return same === codes.length;
}
