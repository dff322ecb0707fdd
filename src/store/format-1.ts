/** All that differs in reading format 1. It describes files that exist, so it never changes. */
import type { ShardFile } from './paged-file.ts';

const PARTS = [
  'pathsChecksum',
  'fileOffsets',
  'fileLines',
  'filePassages',
  'fileDetails',
  'fileLengths',
  'fileTraits',
  'fileStamps',
  'passageOffsets',
  'passageLines',
  'passageLengths',
  'blockOffsets',
  'blockLines',
  'buckets',
  'details',
  'postings',
  'signatures',
  'text',
];

/** The parts have no tags: the header is the magic, then their lengths in a fixed order. */
export function readFormat1Header(
  file: ShardFile,
  magicBytes: number,
): { end: number; parts: [tag: string, length: number][] } {
  const end = magicBytes + 4 * PARTS.length;
  const lengths = file.peek(magicBytes, end);
  return { end, parts: PARTS.map((tag, index) => [tag, lengths.readUInt32LE(4 * index)]) };
}

/** Adds what format 1 left unsaid, in memory only. The result is yet to be validated. */
export function upgradeFormat1Manifest(json: Record<string, unknown>): Record<string, unknown> {
  const { shards } = json;
  return {
    ...json,
    oldestWriter: 1,
    tokenizer: 'words-bigrams-1',
    japaneseDocs: [],
    hiddenProjects: [],
    shards: Array.isArray(shards) ? shards.map((shard) => ({ ...shard, version: 1 })) : shards,
  };
}
