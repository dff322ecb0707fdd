import { MAX_INDEX_BYTES, MAX_INDEX_FILES } from '../limits.ts';
import { Problem } from '../problem.ts';
import { estimatedText } from './shard-plan.ts';
import type { Survey } from './survey.ts';

/** Adds up the projects as they are listed, so that an index that is too large is refused before a file is read. */
export class SizeLimit {
  private files = 0;
  private bytes = 0;
  private largest = { name: '', bytes: 0 };

  add({ record: { name }, files }: Survey): void {
    const bytes = files.reduce((sum, file) => sum + estimatedText(file), 0);
    if (bytes > this.largest.bytes) this.largest = { name, bytes };
    this.files += files.length;
    this.bytes += bytes;
    if (this.files > MAX_INDEX_FILES) this.refuse(`${MAX_INDEX_FILES.toLocaleString('en')} files`);
    if (this.bytes > MAX_INDEX_BYTES) this.refuse(`${MAX_INDEX_BYTES / 1e9} GB of text`);
  }

  private refuse(limit: string): never {
    const { name, bytes } = this.largest;
    throw new Problem(
      `These projects have over ${limit}, which is the most that one index holds. The largest so far is ${name}, with ` +
        `${(bytes / 1e9).toFixed(1)} GB. Exclude what nobody searches, or split the projects among several indexes. ` +
        'The index is as it was.',
    );
  }
}
