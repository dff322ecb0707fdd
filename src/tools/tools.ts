import type * as z from 'zod';
import { errorMessage } from '../problem.ts';
import { parseArguments, readArguments, searchArguments } from './arguments.ts';
import type { Call, CallRecord, IndexAccess } from './index-access.ts';
import { readText } from './read/page.ts';
import { read } from './read/read.ts';
import { search, searchText } from './search/search.ts';
import { type Answer, type Subject, withStaleness } from './with-staleness.ts';

export interface Tool {
  name: string;
  description: string;
  arguments: z.ZodObject;
  /** Throws a `Problem` that is fit to show the caller. */
  run(access: IndexAccess, given: object, signal?: AbortSignal): Promise<Answer>;
}

function defineTool<Schema extends z.ZodObject & z.ZodType<Subject>>(
  definition: { name: string; description: string; arguments: Schema },
  answer: (call: Call, args: z.infer<Schema>) => Promise<Answer>,
): Tool {
  async function run(access: IndexAccess, given: object, signal?: AbortSignal): Promise<Answer> {
    const record: CallRecord = { tool: definition.name, served: [] };
    try {
      const args = parseArguments(definition.arguments, given);
      record.arguments = args;
      const { text, data } = await access.withCall(signal, (whole) =>
        withStaleness(whole, args, (call) => answer(call, args)),
      );
      record.served = servedIn(data);
      return { text, data };
    } catch (error) {
      record.error = errorMessage(error);
      throw error;
    } finally {
      access.record(record);
    }
  }
  return { ...definition, run };
}

/** A file that is only named is logged with no lines. */
function servedIn(data: Answer['data']): CallRecord['served'] {
  const listed = 'hits' in data ? (data.files ?? []).map(({ path }) => ({ path, first: 1, last: 0 })) : [];
  const spans = 'hits' in data ? data.hits : [data];
  return [...spans.map(({ path, first, last }) => ({ path, first, last })), ...listed];
}

function defineSearch(explain: boolean): Tool {
  return defineTool(
    {
      name: 'search_files',
      description:
        'Search the indexed projects. Give the words the answer would contain, with synonyms, in the files\' language: for "why am I thrown out?", session idle timeout logout. "Quoted words" must appear. usages: where a name, column or route is defined and used, in any naming style. exact (case-sensitive) and regex list matching lines.',
      arguments: searchArguments,
    },
    async (call, args) => {
      const data = await search(call, args, explain);
      return { data, text: searchText(data) };
    },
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
  async (call, args) => {
    const page = await read(call, args);
    const { title: _, ...data } = page;
    return { data, text: readText(page) };
  },
);

export const TOOLS = [searchTool, readTool];
