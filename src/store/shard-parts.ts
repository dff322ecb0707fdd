/**
 * A shard is the magic, the length of its directory, the directory, and its parts. The directory is JSON: each part's
 * tag and length, in order. A reader asks for parts by tag, and so passes over those that it does not know.
 */
import { readFormat1Header } from './format-1.ts';
import type { PagedFile } from './paged-file.ts';
import { SHARD_MAGIC, type ShardHeader } from './shard-format.ts';

const DIRECTORY_START = SHARD_MAGIC.length + 4;

export type PartPlaces = Map<string, [start: number, end: number]>;

/** Each part starts on a multiple of 8, so that a column can be used where it was read. */
function aligned(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

export function joinParts(parts: Record<string, Buffer>): Buffer {
  const directory = Buffer.from(JSON.stringify(Object.entries(parts).map(([tag, { length }]) => [tag, length])));
  let end = DIRECTORY_START + directory.length;
  const content = Buffer.alloc(Object.values(parts).reduce((end, part) => aligned(end) + part.length, end));
  SHARD_MAGIC.copy(content);
  content.writeUInt32LE(directory.length, SHARD_MAGIC.length);
  directory.copy(content, DIRECTORY_START);
  for (const part of Object.values(parts)) end = aligned(end) + part.copy(content, aligned(end));
  return content;
}

export function locateParts(file: PagedFile, version: number): PartPlaces {
  let { end, parts } = version === 1 ? readFormat1Header(file) : readHeader(file);
  return new Map(
    parts.map(([tag, length]) => {
      const start = aligned(end);
      end = start + length;
      return [tag, [start, end]];
    }),
  );
}

function readHeader(file: PagedFile): ShardHeader {
  const end = DIRECTORY_START + file.peek(SHARD_MAGIC.length, DIRECTORY_START).readUInt32LE();
  return { end, parts: JSON.parse(file.peek(DIRECTORY_START, end).toString()) };
}
