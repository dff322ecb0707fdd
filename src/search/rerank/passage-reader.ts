import type { Section } from '../../text/section.ts';
import type { Candidate } from '../retrieve/candidate.ts';

export interface PassageContent {
  text: string;
  /** Its first line in its file. */
  first: number;
  outline: Section[];
  /** The sections that are named in it. */
  named: Section[];
}

/** Reads candidates' passages for one search, each file's outline once. */
export class PassageReader {
  private readonly outlines = new Map<number, Section[]>();

  read({ shard, slot, passage, file }: Candidate): PassageContent {
    const outline = this.outlines.get(file) ?? shard.details(slot).outline;
    this.outlines.set(file, outline);
    const [lines, fileStart] = [shard.column('passageLines'), shard.column('fileLines')[slot]];
    const [first, last] = [lines[passage] - fileStart + 1, lines[passage + 1] - fileStart];
    const named = outline.filter(({ line, kind }) => line >= first && line <= last && kind !== 'table');
    return { text: shard.passageText(passage), first, outline, named };
  }
}
