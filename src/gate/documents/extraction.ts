/** Defines what a document reader is given and returns, the limits it works within, and the reasons it can fail. */

import type { LeftOut } from '../../text/left-out.ts';
import type { Section } from '../../text/section.ts';

export interface DocumentText {
  kind: 'text';
  text: string;
  sections: Section[];
  leftOut: LeftOut[];
}

export interface ReadOptions {
  /** Show comments, without their authors. Otherwise they are only counted. */
  comments?: boolean;
}

export interface DocumentProblem {
  kind: 'unreadable';
  problem: 'encrypted' | 'corrupt' | 'scanned' | 'old-format' | 'too-costly';
  /** The cause and the next step. It never quotes the document. */
  advice: string;
}

export type Extraction = DocumentText | DocumentProblem;

/** What one document may cost. */
export interface Limits {
  milliseconds: number;
  memoryBytes: number;
  /** The XML parts of an Office file, or the pages of a diagram, together. */
  unpackedBytes: number;
  /** A small file can yield much text, since many cells may share one long string. */
  textCharacters: number;
}

export const MEBIBYTE = 2 ** 20;

export const DEFAULT_LIMITS: Limits = {
  milliseconds: 120_000,
  memoryBytes: 1024 * MEBIBYTE,
  unpackedBytes: 256 * MEBIBYTE,
  textCharacters: 50_000_000,
};

export type Reader = (bytes: Uint8Array, limits: Limits, options?: ReadOptions) => DocumentText | Promise<DocumentText>;

/** The same memory, without a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Thrown by a reader that knows why it cannot go on. Any other error means a corrupt file. */
export class Unreadable extends Error {
  readonly reason: DocumentProblem;

  constructor(reason: DocumentProblem) {
    super(reason.advice);
    this.reason = reason;
  }
}

export const ENCRYPTED: DocumentProblem = {
  kind: 'unreadable',
  problem: 'encrypted',
  advice: 'It is protected by a password or by rights management. Save a copy without that protection.',
};

export const CORRUPT: DocumentProblem = {
  kind: 'unreadable',
  problem: 'corrupt',
  advice:
    'It is damaged, or is not what its extension says. Open it and save it again; if it is kept in Git LFS, run `git lfs pull`.',
};

export function tooCostly(excess: string): DocumentProblem {
  return {
    kind: 'unreadable',
    problem: 'too-costly',
    advice: `It ${excess}. Split it into smaller files, or exclude it.`,
  };
}

export function unpacksTooLarge({ unpackedBytes }: Limits): Unreadable {
  return new Unreadable(tooCostly(`unpacks to more than ${unpackedBytes / MEBIBYTE} MiB`));
}
