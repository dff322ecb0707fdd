/** Compares the served texts of one file. A document's diff knows its sections, and ignores where a cell stands. */
import type { Pacer } from '../../pacer.ts';
import { Trait } from '../../text/file-traits.ts';
import { fileTypeOf } from '../../text/file-types.ts';
import { splitLines } from '../../text/lines.ts';
import type { Section } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import type { FilePair } from './compare.ts';
import { diffLines, type LineDiff } from './line-diff.ts';

/** The cells that open a line of a workbook's text, and the cell by which an arrow names a shape that has no text. */
const CELL_ADDRESS = /^[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?(?= \|)|(?<=\(\w+ at )[A-Z]{1,3}\d+(?=\))/gm;

/** A file's served text on one side. Only a document has `outline`. */
interface TextSide {
  lineCount: number;
  read(): Buffer;
  outline?: readonly Section[];
}

export function diffPair({ files, pacer }: SearchContext, pair: FilePair): Promise<LineDiff> {
  const [before, after] = [pair.before, pair.after].map(
    (file): TextSide | undefined =>
      file && {
        lineCount: files.lineCount(file.id),
        read: () => files.bytes(file.id),
        outline: file.traits & Trait.extracted ? files.details(file.id).outline : undefined,
      },
  );
  return diffSides(pair.path, before, after, pacer);
}

export async function diffSides(
  path: string,
  before: TextSide | undefined,
  after: TextSide | undefined,
  pacer: Pacer,
): Promise<LineDiff> {
  if (!before?.outline && !after?.outline) return diffLines(before, after, pacer);
  const outlines = { before: before?.outline ?? [], after: after?.outline ?? [] };
  if (!before || !after || fileTypeOf(path).format !== 'excel')
    return { ...(await diffLines(before, after, pacer)), outlines };

  // A new row gives every row below it another address.
  const [old, now] = [before, after].map((side) => side.read().toString());
  const withoutAddresses = (side: TextSide, text: string): TextSide => ({
    ...side,
    read: () => Buffer.from(text.replace(CELL_ADDRESS, '')),
  });
  const diff = await diffLines(withoutAddresses(before, old), withoutAddresses(after, now), pacer);
  return { ...diff, before: splitLines(old), after: splitLines(now), outlines, hasMovedCells: old !== now };
}
