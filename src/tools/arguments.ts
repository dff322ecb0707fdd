/** The tools' arguments: their schemas, and the meaning of each, which the manual and the docs repeat. */
import * as z from 'zod';
import {
  DEFAULT_MATCHING_LINES,
  DEFAULT_RANKED_HITS,
  MAX_ARGUMENT_CHARS,
  MAX_CONTEXT_LINES,
  MAX_LISTED_FILES,
  MAX_PAGE_SIZE,
} from '../limits.ts';
import { withCommas } from '../text/phrases.ts';

const text = z.string({ error: (issue) => (issue.input === undefined ? 'is required' : 'must be a string') }).refine(
  // The cheap test comes first, so that the code points of a huge value are never counted.
  (value) => value.length <= 2 * MAX_ARGUMENT_CHARS && [...value].length <= MAX_ARGUMENT_CHARS,
  `is longer than the limit of ${withCommas(MAX_ARGUMENT_CHARS)} characters; shorten it`,
);

function wholeNumber(least: number): z.ZodInt {
  const error = `must be a whole number, ${least} or more`;
  return z.int({ error }).min(least, { error });
}

function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, { error: `must be one of ${values.join(', ')}` });
}

/** The tool list has room for a few words at most. The whole meaning goes into `:help` and docs/tools.md. */
const meanings = new Map<z.ZodType, string>();

function argument<Schema extends z.ZodType>(schema: Schema, meaning: string, inToolList?: string): Schema {
  const own = inToolList === undefined ? schema.clone() : schema.describe(inToolList);
  meanings.set(own, meaning);
  return own;
}

export function meaningsOf({ shape }: z.ZodObject): [name: string, meaning: string][] {
  return Object.entries<z.ZodType>(shape).map(([name, schema]) => [name, meanings.get(schema) ?? '']);
}

const contextLines = wholeNumber(0).max(MAX_CONTEXT_LINES, {
  error: `must be at most ${MAX_CONTEXT_LINES}; for more, read the hit`,
});

export const searchArguments = z.strictObject({
  query: argument(
    text,
    'Words that the answer would have, a question or a name, in the language of the files. Required.',
  ),
  mode: argument(
    oneOf(['ranked', 'usages', 'exact', 'regex']).optional(),
    '`ranked` (default), `usages` (where a name is defined and used), `exact` (a case-sensitive substring) or `regex` (RE2 syntax, line by line).',
  ),
  kind: argument(
    oneOf(['docs', 'code']).optional(),
    '`docs` (prose and documents) or `code` (all the rest). Default: both.',
  ),
  path: argument(
    text.optional(),
    'A project, folder or file; else a glob with `*`, `?`, `**`, `[a-z]` and `{a,b}`. A glob with no `/` matches file names at any depth. `{billing,shop}` lists projects, and `shop-*/` is all projects so named.',
    'Project, folder, file or glob',
  ),
  exclude: argument(
    text.optional(),
    'Read as `path` is, and taken away from it. A `path` that starts with `!` means the same.',
  ),
  files_only: argument(
    z.boolean({ error: 'must be true or false' }).optional(),
    '`true` gives one line a file: its path and, unless ranked, its number of matching lines.',
  ),
  context: argument(
    contextLines.optional(),
    `0 to ${MAX_CONTEXT_LINES} lines on each side of a matching line. Not for ranked search.`,
    `Lines, max ${MAX_CONTEXT_LINES}`,
  ),
  limit: argument(
    wholeNumber(1).optional(),
    `It counts hits when ranked (default ${DEFAULT_RANKED_HITS}) and otherwise matching lines (default ${DEFAULT_MATCHING_LINES}), up to ${MAX_PAGE_SIZE}. With \`files_only\` it counts files: ${MAX_LISTED_FILES} by default and at most.`,
    `Max ${MAX_PAGE_SIZE}`,
  ),
  offset: argument(wholeNumber(0).optional(), 'How many of them to pass over.'),
});

export const readArguments = z.strictObject({
  path: argument(
    text.optional(),
    'A file, or only the end of its path; `path:41-58` for those lines. A folder gives its listing, a glob its files, a project its overview, `project/` its top folder, and no path the list of projects.',
  ),
  section: argument(
    text.optional(),
    "A heading with all under it, a symbol with its comment, a key, a sheet, a slide or a page. A hit's title works, as does `Class.method`. `:outline` lists them all, with their lines and signatures. `:routes` lists the HTTP endpoints of a project, folder or file.",
    'Heading, symbol, :outline or :routes',
  ),
  start_line: argument(wholeNumber(1).optional(), 'From 1. It pages listings too, and wins over a range in `path`.'),
  end_line: argument(wholeNumber(1).optional(), 'Inclusive.'),
  start_column: argument(
    wholeNumber(1).optional(),
    'From 1, in code points: continues a line that is longer than a reply.',
  ),
});

export type SearchArguments = z.infer<typeof searchArguments>;
export type SearchMode = NonNullable<SearchArguments['mode']>;
export type ReadArguments = z.infer<typeof readArguments>;
