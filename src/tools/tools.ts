import type * as z from 'zod';
import { DEFAULT_REPLY_BYTES, SEARCH_TIME_MS } from '../limits.ts';
import { Pacer } from '../pacer.ts';
import { errorMessage, Problem } from '../problem.ts';
import { View } from '../search/view.ts';
import { IndexDamage } from '../store/damage.ts';
import type { IndexReader } from '../store/index-reader.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { parseArguments, readArguments, searchArguments } from './arguments.ts';
import type { Call, IndexKeeper, SourceChecker } from './call.ts';
import { type ReadResult, readText } from './read/page.ts';
import { read } from './read/read.ts';
import { type SearchResult, search, searchText } from './search/search.ts';

/** An index as one caller may use it. */
export interface Library {
  reader: IndexReader;
  /** Only these projects. Default: all. */
  projects?: readonly string[];
  /** Overrides the setting that the index records. */
  maxReplyBytes?: number;
  /** Absent where the roots are not to be looked at. */
  checkerFor?: (view: View) => SourceChecker;
  keeper?: IndexKeeper;
  /** Default: one that holds a call to its time limit by the clock. */
  pacerFor?: (signal: AbortSignal | undefined) => Pacer;
  /** What to tell a caller while there is no index, where its path is not for them to see. */
  noIndexAdvice?: string;
  /** Told of each call before its reply leaves. If it throws, the reply is withheld. */
  onCall?: (record: CallRecord) => void;
}

export interface CallRecord {
  /** Over HTTP, the name of the variable that holds the caller's token. */
  caller?: string;
  tool: string;
  /** Absent if they were refused, since they may then be of any size. */
  arguments?: object;
  served: { path: string; first: number; last: number }[];
  error?: string;
}

export interface Answer {
  text: string;
  data: SearchResult | ReadResult;
}

export interface Tool {
  name: string;
  description: string;
  arguments: z.ZodObject;
  /** Throws a `Problem` that is fit to show the caller. */
  run(library: Library, given: object, signal?: AbortSignal): Promise<Answer>;
}

function defineTool<Schema extends z.ZodObject>(
  definition: { name: string; description: string; arguments: Schema },
  answer: (call: Call, args: z.infer<Schema>) => Promise<Answer>,
): Tool {
  async function run(library: Library, given: object, signal?: AbortSignal): Promise<Answer> {
    const record: CallRecord = { tool: definition.name, served: [] };
    try {
      const args = parseArguments(definition.arguments, given);
      record.arguments = args;
      const { text, data } = await withCall(library, signal, (call) => answer(call, args));
      record.served = ('hits' in data ? data.hits : [data]).map(({ path, first, last }) => ({ path, first, last }));
      return { text, data };
    } catch (error) {
      record.error = errorMessage(error);
      throw error;
    } finally {
      library.onCall?.(record);
    }
  }
  return { ...definition, run };
}

export const searchTool = defineTool(
  {
    name: 'search_files',
    description:
      'Search the indexed projects. Ask a question or give keywords or a name, in their language; "quoted words" must appear. exact and regex list matching lines.',
    arguments: searchArguments,
  },
  async (call, args) => {
    const data = await search(call, args);
    return { data, text: searchText(data) };
  },
);

export const readTool = defineTool(
  {
    name: 'read_file',
    description:
      'Read a hit (path:first-last), a file or its section, or list a folder. A project gives its overview, no path all projects, :help the manual.',
    arguments: readArguments,
  },
  async (call, args) => {
    const page = await read(call, args);
    const { title: _, ...data } = page;
    return { data, text: readText(page) };
  },
);

export const TOOLS = [searchTool, readTool];

/** Runs `work` against one snapshot of the library. */
export async function withCall<T>(
  library: Library,
  signal: AbortSignal | undefined,
  work: (call: Call) => Promise<T>,
): Promise<T> {
  await library.keeper?.ready();
  try {
    return await library.reader.use((snapshot) => work(callOn(snapshot, library, signal)));
  } catch (error) {
    if (!(error instanceof IndexDamage && library.keeper)) throw error;
    library.keeper.mend();
    throw new Problem('The index is damaged, and is being built again. Ask again in a moment.');
  }
}

function callOn(snapshot: Snapshot | undefined, library: Library, signal: AbortSignal | undefined): Call {
  if (!snapshot) {
    const advice =
      library.noIndexAdvice ??
      `Build one with: project-index build DIR... --index "${library.reader.location.manifest}" ` +
        '(in a clone: npm run build-index -- DIR...), then ask again.';
    throw new Problem(`There is no index yet. ${advice}`);
  }
  const view = new View(snapshot, library.projects);
  if (view.projects.length === 0) {
    throw new Problem(
      'The index has none of the projects that this server is limited to. Build them, or correct the names.',
    );
  }
  const maxReplyBytes = library.maxReplyBytes ?? snapshot.manifest.maxReplyBytes ?? DEFAULT_REPLY_BYTES;
  const pacer = library.pacerFor?.(signal) ?? new Pacer(signal, SEARCH_TIME_MS);
  return { view, maxReplyBytes, checker: library.checkerFor?.(view), pacer };
}
