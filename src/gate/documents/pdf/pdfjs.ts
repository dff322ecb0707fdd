/** Opens a file with PDF.js, and listens for the parts of it that PDF.js passes over because it cannot decode them. */

import { readFile } from 'node:fs/promises';
import { getDocumentProxy } from 'unpdf';
import { type DocumentProblem, ENCRYPTED, Unreadable } from '../extraction.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf['getPage']>>;
export type Layers = Awaited<ReturnType<Pdf['getOptionalContentConfig']>>;

/** Why some content gave no text. */
export type PdfFailure = 'filter' | 'damage' | 'font';

export const FAILURES: Record<PdfFailure, DocumentProblem> = {
  filter: {
    kind: 'unreadable',
    problem: 'corrupt',
    advice: 'Its content is compressed or encoded by a method that is not supported. Export it again as PDF 1.7.',
  },
  damage: {
    kind: 'unreadable',
    problem: 'corrupt',
    advice: 'The content of its pages is damaged. Export it again from its source.',
  },
  font: {
    kind: 'unreadable',
    problem: 'corrupt',
    advice: 'Its fonts do not say which characters they draw. Export it again as PDF/A-2u, or run OCR on it.',
  },
};

const LOGGED_FAILURES: [PdfFailure, RegExp][] = [
  ['filter', /^Warning: Filter ".*" is not supported/],
  [
    'damage',
    /^Warning: (?:Invalid stream|Unknown command|ensureStateFont|\w+ - ignoring (?:errors|XObject|sub-stream))/,
  ],
  ['damage', /^Info: Bad .* in flate stream/],
];

// PDF.js needs this to list a page's operations, and Node 20 lacks it. Only the worker's globals are touched.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length = this.byteLength) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this).subarray(0, length));
      return copy.buffer;
    },
  });
}

/** Gives PDF.js its character maps. Without them, text in a Japanese font that is not embedded comes out empty. */
class BundledCMaps {
  async fetch({ name }: { name: string }) {
    if (!/^[\w-]+$/.test(name)) throw new Error('Not the name of a CMap.');
    const file = await readFile(new URL(`./cmaps/${name}.bcmap`, import.meta.url));
    return { cMapData: new Uint8Array(file), isCompressed: true };
  }
}

/** Adds to `failures` while `task` runs. PDF.js reports them only on the console, and the worker runs one task at a time. */
export async function noteFailures<T>(failures: Set<PdfFailure>, task: () => Promise<T>): Promise<T> {
  const { warn, info } = console;
  const listen = (message: string) => {
    for (const [failure, pattern] of LOGGED_FAILURES) if (pattern.test(message)) failures.add(failure);
  };
  Object.assign(console, { warn: listen, info: listen });
  try {
    return await task();
  } finally {
    Object.assign(console, { warn, info });
  }
}

export async function openPdf(bytes: Uint8Array): Promise<Pdf> {
  const failures = new Set<PdfFailure>();
  const options = {
    CMapReaderFactory: BundledCMaps,
    isEvalSupported: false,
    // Pictures are never decoded.
    maxImageSize: 0,
    disableFontFace: true,
    // A font then shows which of its codes have a character.
    fontExtraProperties: true,
    useWasm: false,
    useWorkerFetch: false,
    // A stream that is cut short is logged only at this level.
    verbosity: 5,
  };
  try {
    return await noteFailures(failures, () => getDocumentProxy(bytes, options));
  } catch (error) {
    // PDF.js has no name for a file that is encrypted for a certificate or by a rights-management plug-in.
    const locked = error instanceof Error && (error.name === 'PasswordException' || /encryption/.test(error.message));
    if (locked) throw new Unreadable(ENCRYPTED);
    throw failures.has('filter') ? new Unreadable(FAILURES.filter) : error;
  }
}

/** The part of PDF.js's font data that is read here. */
export interface PdfFont {
  vertical?: boolean;
  composite?: boolean;
  isType3Font?: boolean;
  fontMatrix?: number[];
  bbox?: number[];
  /** `_map` is missing where PDF.js takes each code for a character. */
  toUnicode?: { _map?: (string | number | undefined)[] };
}

export interface FontGlyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  vmetric?: number[];
  isSpace: boolean;
}
