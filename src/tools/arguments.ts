import * as z from 'zod';
import { MAX_ARGUMENT_CHARS } from '../limits.ts';
import { UsageProblem } from '../problem.ts';
import { clipEnd } from '../text/clip.ts';

const text = z.string({ error: (issue) => (issue.input === undefined ? 'is required' : 'must be a string') }).refine(
  // The first test spares a megabyte from being counted.
  (value) => value.length <= 2 * MAX_ARGUMENT_CHARS && [...value].length <= MAX_ARGUMENT_CHARS,
  // Not by toLocaleString, whose first use adds 15 ms to the server's start.
  `is longer than the limit of ${String(MAX_ARGUMENT_CHARS).replace(/\d{3}$/, ',$&')} characters; shorten it`,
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
  mode: oneOf(['ranked', 'exact', 'regex']).optional(),
  kind: oneOf(['docs', 'code']).optional(),
  path: text.optional().describe('Project, folder, file or glob'),
  limit: wholeNumber(1).optional().describe('Max 50'),
  offset: wholeNumber(0).optional(),
});

export const readArguments = z.strictObject({
  path: text.optional(),
  section: text.optional().describe('Heading or symbol'),
  start_line: wholeNumber(1).optional(),
  end_line: wholeNumber(1).optional(),
  start_column: wholeNumber(1).optional(),
});

export type SearchArguments = z.infer<typeof searchArguments>;
export type ReadArguments = z.infer<typeof readArguments>;

const TEXT_ARGUMENTS = ['query', 'path', 'section'];

/** Models send null or "" for what they leave out, and "5" for 5. */
export function parseArguments<Schema extends z.ZodObject>(schema: Schema, given: object): z.infer<Schema> {
  const entries = Object.entries(given)
    .filter(([, value]) => value !== null && value !== undefined && value !== '')
    .map(([name, value]: [string, unknown]) => {
      const isNumeral = typeof value === 'string' && !TEXT_ARGUMENTS.includes(name) && /^\d{1,15}$/.test(value);
      return [name, isNumeral ? Number(value) : value];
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
