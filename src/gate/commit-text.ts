/** Turns a commit into the text that is served. */
import type { PreparedFile } from '../indexer/index-file.ts';
import type { CommitAddress } from '../sources/source.ts';
import { withoutAddresses } from './email-addresses.ts';
import { withoutPatches } from './patches.ts';

/** What is masked of a commit: its subject, its date and author, and the rest of its message. */
export function messageText({ date, author, message }: CommitAddress): string {
  const [subject, ...body] = withoutPatches(message).trim().split('\n');
  return [subject, `${date}  ${author}`, ...body].join('\n');
}

/**
 * A commit as it is served. E-mail addresses go only after masking, which needs to see all of `user:password@host`.
 * Paths are never masked, so they are added after it too.
 */
export function servedCommit(masked: PreparedFile, { date, files }: CommitAddress): PreparedFile {
  const message = withoutAddresses(masked.text);
  const text = `${message}\n${files.map(([status, path]) => `${status} ${path}\n`).join('')}`;
  const name = `${date} ${text.slice(0, text.indexOf('\n'))}`.slice(0, 120);
  const outline = [{ kind: 'heading' as const, name, first: 1, line: 1, last: text.split('\n').length - 1 }];
  return { text, outline, masked: masked.masked, extracted: true, commit: { date, files } };
}
