/** The tools' arguments: their schemas, and the meaning of each, which the manual and the docs repeat. */
import * as z from 'zod';
import {
  DEFAULT_MATCHING_LINES,
  DEFAULT_RANKED_HITS,
  MAX_ARGUMENT_CHARS,
  MAX_CONTEXT_LINES,
  MAX_LISTED_FILES,
  MAX_PAGE_SIZE,
  MAX_PARTS,
} from '../limits.ts';
import { withCommas } from '../text/phrases.ts';

const anyText = z.string({ error: (issue) => (issue.input === undefined ? 'is required' : 'must be a string') });
const TOO_LONG = `is longer than the limit of ${withCommas(MAX_ARGUMENT_CHARS)} characters; shorten it`;

/** The cheap test comes first, so that the code points of a huge value are never counted. */
function isShortEnough(value: string): boolean {
  return value.length <= 2 * MAX_ARGUMENT_CHARS && [...value].length <= MAX_ARGUMENT_CHARS;
}

/** Without the blank ones. The space around a lone line may be part of a file's name. */
export function linesOfArgument(value: string): string[] {
  const lines = value.split(/[\r\n]+/);
  return (lines.length > 1 ? lines.map((line) => line.trim()) : lines).filter((line) => line.trim() !== '');
}

const text = anyText.refine(isShortEnough, TOO_LONG);
/** The limit holds for each line. Far more lines than a call may have are refused here, before they are logged. */
const lines = anyText.refine(
  (value) => value.length <= 4 * MAX_PARTS * MAX_ARGUMENT_CHARS && linesOfArgument(value).every(isShortEnough),
  TOO_LONG,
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

export const searchArguments = z
  .strictObject({
    query: argument(
      lines,
      `Words that the answer would have, a question or a name, in the language of the files. For \`usages\`, up to ${MAX_PARTS} names, one a line. In another mode, several queries, one a line, if \`path\` has a line for each. Required.`,
      'Batch: one a line, each with its line of path',
    ),
    mode: argument(
      oneOf(['ranked', 'usages', 'exact', 'regex']).optional(),
      '`ranked` (default), `usages` (where a name is defined and used), `exact` (a case-sensitive substring) or `regex` (RE2 syntax, line by line).',
    ),
    kind: argument(
      oneOf(['docs', 'code', 'source']).optional(),
      '`docs` (prose and documents), `code` (all the rest) or `source` (code that is not a test, generated or vendored). Default: all.',
      'source: no tests',
    ),
    path: argument(
      text.optional(),
      'A project, folder or file; else a glob with `*`, `?`, `**`, `[a-z]` and `{a,b}`. A glob with no `/` matches file names at any depth or, if no such file has a match, projects. `{billing,shop}` lists projects, and `shop-*/` is all projects so named.',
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
      `0-${MAX_CONTEXT_LINES}`,
    ),
    limit: argument(
      wholeNumber(1).optional(),
      `It counts hits when ranked (default ${DEFAULT_RANKED_HITS}) and otherwise matching lines (default ${DEFAULT_MATCHING_LINES}), up to ${MAX_PAGE_SIZE}. With \`files_only\` it counts files: ${MAX_LISTED_FILES} by default and at most. Without it, a page takes in a small remainder.`,
      'Best left out',
    ),
    offset: argument(wholeNumber(0).optional(), 'How many of them to pass over.'),
  })
  .refine(({ query, mode }) => mode === 'usages' || isShortEnough(query), {
    path: ['query'],
    error: TOO_LONG,
    when: ({ issues }) => issues.length === 0,
  });

export const readArguments = z.strictObject({
  path: argument(
    lines.optional(),
    `A file, or only the end of its path; \`path:41-58\` for those lines, \`path#Name\` for a section. A folder gives its listing, a glob its files, a project its overview, \`project/\` its top folder, and no path the list of projects. Up to ${MAX_PARTS} paths, one a line.`,
    `Up to ${MAX_PARTS}, one a line: FILE, FILE:5-9, FILE#Section`,
  ),
  section: argument(
    text.optional(),
    "A heading with all under it, a symbol with its comment, a key, a sheet, a slide or a page. A hit's title works, as does `Class.method`. With a project, a folder or no path, it is looked for in every file there. `:outline` lists them all, with their lines and signatures. `:routes` lists the HTTP endpoints of a project, folder or file.",
    'Symbol, heading, :outline, :routes, :dependencies, :history',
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
