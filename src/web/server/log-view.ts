/** Reads the log that `serve --log` writes, from its end, a page at a time. */
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { tryParseJson } from '../../json.ts';
import { errorCode, Problem } from '../../problem.ts';
import type { LoggedCall, LogView } from '../views.ts';

const PAGE_CALLS = 100;
/** Far more than the longest line. */
const WINDOW_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

const loggedCall = z.object({
  time: z.iso.datetime(),
  caller: z.string().optional(),
  subject: z.string().optional(),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()).optional(),
  served: z.array(z.object({ path: z.string(), first: z.number(), last: z.number() })),
  error: z.string().optional(),
  failed: z.array(z.object({ error: z.string() })).optional(),
});
const question = z.object({ before: z.int().nonnegative().optional() });

/** With `projects`, only the calls that were given something of those, and only that. */
export async function logView(file: string, given: object, projects?: readonly string[]): Promise<LogView> {
  const { bytes, start } = await readBefore(file, question.safeParse(given).data?.before);
  const calls: LoggedCall[] = [];
  let end = bytes.length;
  while (end > 0 && calls.length < PAGE_CALLS) {
    const lineStart = end > 1 ? bytes.lastIndexOf(NEWLINE, end - 2) + 1 : 0;
    // The window's first line may have begun before it, and so belongs to the next page.
    if (lineStart === 0 && start > 0 && end < bytes.length) break;
    // A line that is no call is passed over: the last may be half written.
    const call = loggedCall.safeParse(tryParseJson(bytes.toString('utf8', lineStart, end).trim())).data;
    const served = call?.served.filter(({ path }) => projects?.includes(path.split(/[/@]/)[0]) ?? true) ?? [];
    if (call && (!projects || served.length > 0)) calls.push({ ...call, served });
    end = lineStart;
  }
  return { calls, next: start + end > 0 ? start + end : undefined };
}

async function readBefore(file: string, before = Number.POSITIVE_INFINITY): Promise<{ bytes: Buffer; start: number }> {
  try {
    const handle = await open(file);
    try {
      const end = Math.min(before, (await handle.stat()).size);
      const start = Math.max(0, end - WINDOW_BYTES);
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(end - start), 0, end - start, start);
      return { bytes: buffer.subarray(0, bytesRead), start };
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw new Problem(
      `The file given to --log cannot be read (${errorCode(error)}). Name the one that "serve --log" writes.`,
    );
  }
}
