import type { Section } from '../text/section.ts';
import type { FileReader } from './file-reader.ts';
import type { Candidate } from './retrieve/candidate.ts';

export type PassageRef = Pick<Candidate, 'file' | 'shard' | 'slot' | 'passage'>;

export interface Passage {
  text: string;
  /** Its first line in its file. */
  first: number;
  /** Of its whole file. */
  outline: Section[];
  /** The sections whose names stand in it. */
  named: Section[];
}

export function readPassage(files: FileReader, { shard, slot, passage, file }: PassageRef): Passage {
  const { outline } = files.details(file);
  const [lines, fileStart] = [shard.column('passageLines'), shard.column('fileLines')[slot]];
  const [first, last] = [lines[passage] - fileStart + 1, lines[passage + 1] - fileStart];
  const named = outline.filter(({ line, kind }) => line >= first && line <= last && kind !== 'table');
  return { text: shard.passageText(passage), first, outline, named };
}

/** Its first and last lines that are not blank. */
export function filledRange({ shard, slot, passage }: PassageRef): { first: number; last: number } {
  const start = shard.column('passageLines')[passage] - shard.column('fileLines')[slot] + 1;
  const lines = shard.passageText(passage).split('\n');
  const isFilled = (line: string): boolean => line.trim() !== '';
  return {
    first: start + Math.max(0, lines.findIndex(isFilled)),
    last: start + Math.max(0, lines.findLastIndex(isFilled)),
  };
}
