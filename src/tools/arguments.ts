import * as z from 'zod';
import { MAX_ARGUMENT_CHARS, MAX_CONTEXT_LINES } from '../limits.ts';
import { UsageProblem } from '../problem.ts';
import { clipEnd } from '../text/clip.ts';
import { withCommas } from './remarks.ts';

const text = z.string({ error: (issue) => (issue.input === undefined ? 'is required' : 'must be a string') }).refine(
  // The first test spares a megabyte from being counted.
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

export const searchArguments = z.strictObject({
  query: text,
  mode: oneOf(['ranked', 'usages', 'exact', 'regex']).optional(),
  kind: oneOf(['docs', 'code']).optional(),
  path: text.optional().describe('Project, folder, file or glob'),
  exclude: text.optional(),
  files_only: z.boolean({ error: 'must be true or false' }).optional(),
  context: wholeNumber(0)
    .max(MAX_CONTEXT_LINES, { error: `must be at most ${MAX_CONTEXT_LINES}; for more, read the hit` })
    .optional()
    .describe('Lines, max 10'),
  limit: wholeNumber(1).optional().describe('Max 50'),
  offset: wholeNumber(0).optional(),
});

export const readArguments = z.strictObject({
  path: text.optional(),
  section: text.optional().describe('Heading, symbol or :outline'),
  start_line: wholeNumber(1).optional(),
  end_line: wholeNumber(1).optional(),
  start_column: wholeNumber(1).optional(),
});

export type SearchArguments = z.infer<typeof searchArguments>;
export type ReadArguments = z.infer<typeof readArguments>;

const TEXT_ARGUMENTS = ['query', 'path', 'exclude', 'section'];
const QUOTED_VALUE = /^(\d{1,15}|true|false)$/;

/** Models send null or "" for what they leave out, "5" for 5, and "true" for true. */
export function parseArguments<Schema extends z.ZodObject>(schema: Schema, given: object): z.infer<Schema> {
  const entries = Object.entries(given)
    .filter(([, value]) => value !== null && value !== undefined && value !== '')
    .map(([name, value]: [string, unknown]) => {
      const isQuoted = typeof value === 'string' && !TEXT_ARGUMENTS.includes(name) && QUOTED_VALUE.test(value);
      return [name, isQuoted ? (/^\d/.test(value) ? Number(value) : value === 'true') : value];
    });
  const parsed = schema.safeParse(Object.fromEntries(entries));
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `There is no argument "${clipEnd(issue.keys[0], 40)}"; use ${Object.keys(schema.shape).join(', ')}.`
      : `${issue.path.join('.')} ${issue.message}.`,
  );
  throw new UsageProblem(causes.join(' '));
}
