/** The two tools, and the course of a call: check the arguments, make the reply, have it rendered, and log it. */
import type * as z from 'zod';
import { errorMessage, Problem } from '../problem.ts';
import { IndexDamage } from '../store/paged-file.ts';
import { readArguments, searchArguments } from './arguments.ts';
import { resolvePinnedPath } from './dependency-hooks.ts';
import type { Call, CallRecord, IndexAccess } from './index-access.ts';
import { withNamedMounted } from './mount-named.ts';
import { read } from './read-tool.ts';
import { refuseUsage } from './render/refusal-words.ts';
import { fitReply, linesAfterRefusal, pageJson, pageText, type ReplyPage, servedSpans } from './render/render.ts';
import type { ArgumentFault } from './reply/refusal.ts';
import type { FileSpan, SourceRemark } from './reply/remark.ts';
import type { Reply } from './reply/reply.ts';
import { search } from './search-tool.ts';
import { checkSources } from './source-remarks.ts';

export interface Tool {
  name: string;
  description: string;
  arguments: z.ZodObject;
  /** Gives the reply as text, and as the `data` of `--json`. Throws a `Problem` that is fit to show the caller. */
  run(access: IndexAccess, given: object, signal?: AbortSignal): Promise<{ text: string; data: object }>;
  /** The same call, with its typed reply shown in another form, as the web page shows it. */
  runWith<Shown>(show: Show<Shown>, access: IndexAccess, given: object, signal?: AbortSignal): Promise<Shown>;
}

/** `call` has whatever the path named mounted. `served` goes into the call log. */
export type Show<Shown> = (
  reply: Reply,
  call: Call,
  checkSources: (shownPaths: string[]) => Promise<SourceRemark[]>,
) => Promise<{ shown: Shown; served: FileSpan[] }>;

const showAsPage: Show<ReplyPage> = async (reply, call, checkSources) => {
  const page = await fitReply(reply, call.maxReplyBytes, checkSources);
  return { shown: page, served: servedSpans(page) };
};

function defineTool<Schema extends z.ZodObject & z.ZodType<{ path?: string }>>(
  definition: { name: string; description: string; arguments: Schema },
  makeReply: (call: Call, args: z.infer<Schema>) => Promise<Reply>,
): Tool {
  async function answer<Shown>(show: Show<Shown>, call: Call, given: z.infer<Schema>): ReturnType<Show<Shown>> {
    let args = given;
    try {
      const pinned = await resolvePinnedPath(call, given.path);
      if (pinned) args = { ...given, path: pinned.path };
      const { call: widened, path, reply } = await withNamedMounted(call, args, makeReply);
      if (pinned) reply.remarks = [...pinned.remarks, ...(reply.remarks ?? [])];
      return await show(reply, widened, (shown) => checkSources(widened, path, reply, shown));
    } catch (error) {
      // A file may be missing only because the index is stale, so a refusal says that too.
      if (error instanceof Problem && !(error instanceof IndexDamage)) {
        error.remarks = [...error.remarks, ...linesAfterRefusal(await checkSources(call, args.path))];
      }
      throw error;
    }
  }

  const runWith: Tool['runWith'] = async (show, access, given, signal) => {
    const record: CallRecord = { tool: definition.name, served: [] };
    try {
      const args = parseArguments(definition.arguments, given);
      record.arguments = args;
      const { shown, served } = await access.withCall(signal, (call) => answer(show, call, args));
      record.served = served;
      return shown;
    } catch (error) {
      record.error = errorMessage(error);
      throw error;
    } finally {
      access.record(record);
    }
  };
  const run: Tool['run'] = async (access, given, signal) => {
    const page = await runWith(showAsPage, access, given, signal);
    return { text: pageText(page), data: pageJson(page) };
  };
  return { ...definition, run, runWith };
}

const TEXT_ARGUMENTS = ['query', 'path', 'exclude', 'section'];
const QUOTED_VALUE = /^(\d{1,15}|true|false)$/;

/** Models send null or "" for what they leave out, "5" for 5, and "true" for true. */
function parseArguments<Schema extends z.ZodObject>(schema: Schema, given: object): z.infer<Schema> {
  const entries = Object.entries(given)
    .filter(([, value]) => value !== null && value !== undefined && value !== '')
    .map(([name, value]: [string, unknown]) => {
      const isQuoted = typeof value === 'string' && !TEXT_ARGUMENTS.includes(name) && QUOTED_VALUE.test(value);
      return [name, isQuoted ? (/^\d/.test(value) ? Number(value) : value === 'true') : value];
    });
  const parsed = schema.safeParse(Object.fromEntries(entries));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    (issue): ArgumentFault =>
      issue.code === 'unrecognized_keys'
        ? { kind: 'unknown', name: issue.keys[0], known: Object.keys(schema.shape) }
        : { kind: 'invalid', name: issue.path.join('.'), requirement: issue.message },
  );
  throw refuseUsage({ kind: 'invalid arguments', faults });
}

function defineSearch(explain: boolean): Tool {
  return defineTool(
    {
      name: 'search_files',
      description:
        'Search the indexed projects. Give the words the answer would contain, with synonyms, in the files\' language: for "why am I thrown out?", session idle timeout logout. "Quoted words" must appear. usages: where a name, Type.method, column or route is defined and used; knows types. exact (case-sensitive) and regex list matching lines.',
      arguments: searchArguments,
    },
    (call, args) => search(call, args, explain),
  );
}

export const searchTool = defineSearch(false);
/** For the command line only: each hit comes with how its score was made. */
export const explainingSearchTool = defineSearch(true);

export const readTool = defineTool(
  {
    name: 'read_file',
    description:
      'Read a file (its name alone will do), path:first-last or a section, or list a folder or glob. A project gives its overview, no path all projects, :help the manual.',
    arguments: readArguments,
  },
  read,
);

export const TOOLS = [searchTool, readTool];
