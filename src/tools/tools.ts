/** The two tools, and the course of a call: check the arguments, make the reply, have it rendered, and log it. */
import type * as z from 'zod';
import { MOUNT_TIME_MS } from '../limits.ts';
import { errorMessage, Problem } from '../problem.ts';
import type { Searcher } from '../search/searcher.ts';
import { IndexDamage } from '../store/paged-file.ts';
import { readArguments, searchArguments } from './arguments.ts';
import { resolvePinnedPath } from './dependency-hooks.ts';
import type { Call, CallRecord, IndexAccess } from './index-access.ts';
import { type AnsweredCall, withNamedMounted } from './mount-named.ts';
import { parseArguments } from './parse-arguments.ts';
import { type Part, readParts, searchParts } from './parts.ts';
import { read } from './read-tool.ts';
import { type PartAnswer, renderBatch } from './render/batch-page.ts';
import { fitReply, linesAfterRefusal, type Rendered, type ReplyPage, renderPage } from './render/render.ts';
import type { FileSpan, SourceRemark } from './reply/remark.ts';
import type { Reply } from './reply/reply.ts';
import { search } from './search-tool.ts';
import { withSectionInPath } from './section-in-path.ts';
import { checkSources } from './source-remarks.ts';

export interface Tool {
  name: string;
  description: string;
  arguments: z.ZodObject;
  /**
   * Gives the reply as text, and as the `data` of `--json`. Throws a `Problem` that is fit to show the caller. A batch
   * whose parts have all failed is an error too, but has a reply that names each.
   */
  run(
    access: IndexAccess,
    given: object,
    signal?: AbortSignal,
  ): Promise<{ text: string; data: object; isError?: boolean }>;
  /** One call, never a batch, whose typed reply is shown in another form. The web page is drawn so. */
  runWith<Shown>(show: Show<Shown>, access: IndexAccess, given: object, signal?: AbortSignal): Promise<Shown>;
}

/** `call` has whatever the path named mounted. `served` goes into the call log. */
export type Show<Shown> = (
  reply: Reply,
  call: Call,
  checkSources: (shownPaths: string[]) => Promise<SourceRemark[]>,
) => Promise<{ shown: Shown; served: FileSpan[] }>;

/** Makes a reply for any kind of path. */
async function answerAt<Args extends { path?: string }>(
  call: Call,
  given: Args,
  makeReply: (call: Call, args: Args) => Promise<Reply>,
): Promise<AnsweredCall> {
  const pinned = await resolvePinnedPath(call, given.path).catch((error) => addSourceRemarks(call, given, error));
  const args = pinned ? { ...given, path: pinned.path } : given;
  const answer = await withNamedMounted(call, args, makeReply).catch((error) => addSourceRemarks(call, args, error));
  if (pinned) answer.reply.remarks = [...pinned.remarks, ...(answer.reply.remarks ?? [])];
  return answer;
}

/** A file may be missing only because the index is stale, so a refusal says that too. */
async function addSourceRemarks(call: Call, { path }: { path?: string }, error: unknown): Promise<never> {
  if (isRefusal(error)) error.remarks = [...error.remarks, ...linesAfterRefusal(await checkSources(call, path))];
  throw error;
}

function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && !(error instanceof IndexDamage);
}

function fitAnswer({ call, path, reply }: AnsweredCall, maxBytes: number): Promise<ReplyPage> {
  return fitReply(reply, maxBytes, (shown) => checkSources(call, path, reply, shown)).catch((error) =>
    addSourceRemarks(call, { path }, error),
  );
}

function defineTool<Schema extends z.ZodObject>(
  definition: { name: string; description: string; arguments: Schema },
  partsOf: (searcher: Searcher, args: z.infer<Schema>) => Part<z.infer<Schema>>[],
  answer: (call: Call, args: z.infer<Schema>) => Promise<AnsweredCall>,
): Tool {
  async function answerAll(call: Call, given: z.infer<Schema>): Promise<Rendered> {
    const { maxReplyBytes } = call;
    const parts = partsOf(call.searcher, given);
    if (parts.length === 1) return renderPage(await fitAnswer(await answer(call, parts[0].args), maxReplyBytes));
    const answers: PartAnswer[] = [];
    for (const { name, args } of parts) {
      call.signal?.throwIfAborted();
      if (answers.length > 0 && performance.now() - call.startedAt > MOUNT_TIME_MS) break;
      try {
        const found = await answer(call.afresh(), args);
        answers.push({ name, page: await fitAnswer(found, maxReplyBytes), fit: (bytes) => fitAnswer(found, bytes) });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        answers.push({ name, error });
      }
    }
    const names = parts.map(({ name }) => name);
    return renderBatch(names, answers, maxReplyBytes);
  }

  async function logged<Result extends Pick<Rendered, 'served' | 'failed'>>(
    tool: string,
    access: IndexAccess,
    given: object,
    signal: AbortSignal | undefined,
    work: (call: Call, args: z.infer<Schema>) => Promise<Result>,
  ) {
    const record: CallRecord = { tool, served: [] };
    try {
      const args = parseArguments(definition.arguments, given);
      record.arguments = args;
      const { served, failed = [], ...reply } = await access.withCall(signal, (call) => work(call, args));
      record.served = served;
      if (failed.length > 0) record.failed = failed;
      return reply;
    } catch (error) {
      record.error = errorMessage(error);
      throw error;
    } finally {
      access.record(record);
    }
  }

  const run: Tool['run'] = (access, given, signal) => logged(definition.name, access, given, signal, answerAll);
  const runWith: Tool['runWith'] = async (show, access, given, signal) => {
    const { shown } = await logged(`page:${definition.name}`, access, given, signal, async (first, args) => {
      const { call, path, reply } = await answer(first, args);
      return show(reply, call, (paths) => checkSources(call, path, reply, paths));
    });
    return shown;
  };
  return { ...definition, run, runWith };
}

function defineSearch(explain: boolean): Tool {
  return defineTool(
    {
      name: 'search_files',
      description:
        "Give the words the answer would contain, with synonyms, in the files' language; the best hit comes whole. usages: sure callers of Type.method, uses of a name or route.",
      arguments: searchArguments,
    },
    searchParts,
    (call, given) => answerAt(call, given, (widened, args) => search(widened, args, explain)),
  );
}

export const searchTool = defineSearch(false);
/** For the command line only: each hit comes with how its score was made. */
export const explainingSearchTool = defineSearch(true);

export const readTool = defineTool(
  {
    name: 'read_file',
    description:
      'Read files (a name will do), a listing or a project overview; :help is the manual. With history: P@TAG, P@COMMIT, P@OTHER (as OTHER pins P), P@A..B/GLOB (diff), P@history/ID (patch); search P@history (messages) or P@changes/PATH (edited lines).',
    arguments: readArguments,
  },
  readParts,
  (call, given) => withSectionInPath(given, (args) => answerAt(call, args, read)),
);

export const TOOLS = [searchTool, readTool];
