/** Bytes to text: a BOM or a declared encoding, or else one guess by chardetng, which is Firefox's detector. */
import { isAscii, isUtf8 } from 'node:buffer';
import Encoding from 'encoding-japanese';
import iconv from 'iconv-lite';
import { readShipped } from '../shipped-files.ts';

const BYTE_ORDER_MARKS = { 'utf-8': 'efbbbf', 'utf-32le': 'fffe0000', 'utf-16le': 'fffe', 'utf-16be': 'feff' };
/** EUC-JP is tried first, because fewer byte sequences are valid in it. */
const JAPANESE_ENCODINGS = ['euc-jp', 'shift_jis'];
/** Bytes, read as Latin-1, whose only Japanese is words in the half-width kana of Shift_JIS. */
const ONLY_HALF_WIDTH_KANA = /^(?!.*[\x80-\xa0\xe0-\xff]).*[\xa6-\xdf]{3}/s;

/** Turns a file's bytes into text without a BOM. `encoding` is a name from one of the functions below. */
export function decodeText(bytes: Buffer, encoding = bomEncoding(bytes) ?? guessEncoding(bytes)): string {
  // The one encoding of the standard that iconv-lite lacks.
  if (encoding === 'iso-2022-jp') return Encoding.convert(bytes, { from: 'JIS', to: 'UNICODE', type: 'string' });
  return iconv.decode(bytes, encoding);
}

export function bomEncoding(bytes: Buffer): string | undefined {
  // No mark starts with a byte of ASCII, as nearly every file does.
  if (!(bytes[0] > 0x7f)) return undefined;
  const start = bytes.toString('hex', 0, 4);
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
}

/** The WHATWG name for one of its labels, if we can decode that encoding. */
export function encodingNamed(label: string): string | undefined {
  try {
    const { encoding } = new TextDecoder(label);
    return encoding === 'iso-2022-jp' || iconv.encodingExists(encoding) ? encoding : undefined;
  } catch {
    return undefined;
  }
}

/** With `favourJapanese`, a close call goes to a Japanese encoding in which the bytes are valid. */
export function guessEncoding(bytes: Buffer, favourJapanese = true): string {
  if (hasJisEscape(bytes) && isAscii(bytes)) return 'iso-2022-jp';
  // The detector is slow, so it is spared what is plainly UTF-8.
  if (isUtf8(bytes)) return 'utf-8';
  const japanese = JAPANESE_ENCODINGS.find((encoding) => !iconv.decode(bytes, encoding).includes('\uFFFD'));
  detector ??= loadDetector();
  const guess = detector(bytes, japanese && favourJapanese ? 'jp' : 'com');
  // It gives half-width kana and a lone kanji no weight, and then names a one-byte encoding, or Shift_JIS by default.
  if (guess !== 'euc-jp' && ONLY_HALF_WIDTH_KANA.test(bytes.toString('latin1'))) return 'shift_jis';
  return guess === 'shift_jis' ? (japanese ?? guess) : guess;
}

/** Whether the bytes shift into Japanese as ISO-2022-JP does. Its shift back to ASCII is also a terminal's. */
export function hasJisEscape(bytes: Buffer): boolean {
  return bytes.includes(0x1b) && ['\x1b$B', '\x1b$@', '\x1b(I'].some((shift) => bytes.includes(shift));
}

let detector: ReturnType<typeof loadDetector> | undefined;

/** TypeScript has this only among a browser's globals. */
declare const WebAssembly: {
  Module: new (bytes: Buffer) => object;
  Instance: new (module: object, imports: object) => { exports: Record<string, unknown> };
};

/** The package's own wrapper imports its `.wasm` as a module, which Node 20 cannot do. So its version is pinned. */
function loadDetector(): (bytes: Buffer, domain: string) => string {
  const module = new WebAssembly.Module(readShipped('chardetng.wasm'));
  const { exports } = new WebAssembly.Instance(module, {
    './chardetng_wasm_bg.js': {
      __wbindgen_throw() {
        throw new Error('The encoding detector failed.');
      },
    },
  });
  const call = (name: string, ...args: number[]) => (exports[name] as (...args: number[]) => number)(...args);
  const memory = () => Buffer.from((exports.memory as { buffer: ArrayBuffer }).buffer);
  const lend = (bytes: Buffer): [address: number, length: number] => {
    const address = call('__wbindgen_malloc', bytes.length);
    return [address, bytes.copy(memory(), address)];
  };
  const result = call('__wbindgen_malloc', 8);
  return (bytes, domain) => {
    const state = call('encodingdetector_new');
    call('encodingdetector_feed', state, ...lend(bytes), 1);
    call('encodingdetector_guess', result, state, ...lend(Buffer.from(domain)), 0);
    const [address, length] = [memory().readUInt32LE(result), memory().readUInt32LE(result + 4)];
    const name = memory().toString('latin1', address, address + length);
    call('__wbindgen_free', address, length);
    call('__wbg_encodingdetector_free', state);
    return name.toLowerCase();
  };
}
