/** Compares the served texts of one file. A document's diff knows its sections, and ignores where a cell stands. */
import { Trait } from '../../text/file-traits.ts';
import { fileTypeOf } from '../../text/file-types.ts';
import type { FileInfo, SearchContext } from '../context.ts';
import type { FilePair } from './compare.ts';
import { diffLines, type LineDiff } from './line-diff.ts';

/** The cells that open a line of a workbook's text, and the cell by which an arrow names a shape that has no text. */
const CELL_ADDRESS = /^[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?(?= \|)|(?<=\(\w+ at )[A-Z]{1,3}\d+(?=\))/gm;

export async function diffPair({ files, pacer }: SearchContext, pair: FilePair): Promise<LineDiff> {
  const sides = [pair.before, pair.after];
  const compare = (read: (file: FileInfo) => Buffer): Promise<LineDiff> => {
    const [before, after] = sides.map(
      (file) => file && { lineCount: files.lineCount(file.id), read: () => read(file) },
    );
    return diffLines(before, after, pacer);
  };
  const readBytes = ({ id }: FileInfo): Buffer => files.bytes(id);
  if (!sides.some((file) => file && file.traits & Trait.extracted)) return compare(readBytes);

  const [before, after] = sides.map((file) => (file ? files.details(file.id).outline : []));
  const outlines = { before, after };
  if (!pair.before || !pair.after || fileTypeOf(pair.path).format !== 'excel')
    return { ...(await compare(readBytes)), outlines };

  // A new row gives every row below it another address.
  const diff = await compare((file) => Buffer.from(readBytes(file).toString().replace(CELL_ADDRESS, '')));
  const [old, now] = [pair.before, pair.after].map((file) => readBytes(file).toString());
  const linesOf = (text: string): string[] => text.split('\n').slice(0, -1);
  return { ...diff, before: linesOf(old), after: linesOf(now), outlines, hasMovedCells: old !== now };
}
