/** Writes the log of `serve --log`: one line of JSON for each call. */
import { appendFileSync } from 'node:fs';
import { errorCode, Problem } from '../problem.ts';
import { printableLine } from '../text/printable.ts';
import type { CallRecord } from '../tools/index-access.ts';

/** A call that cannot be logged is not answered, so the log is a whole record of what was served. */
export function callLog(file: string): (record: CallRecord) => void {
  const append = (text: string): void => {
    try {
      // Opened for each line, so that the file can be rotated.
      appendFileSync(file, text, { mode: 0o600 });
    } catch (error) {
      throw new Problem(
        `The file given to --log cannot be written (${errorCode(error)}). Make it writable, or name another.`,
      );
    }
  };
  append('');
  // JSON leaves C1 controls and Unicode's line separators as they are.
  return (record) => append(`${printableLine(JSON.stringify({ time: new Date().toISOString(), ...record }))}\n`);
}
