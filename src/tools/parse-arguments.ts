/** Checks a call's arguments against a tool's schema, after mending what models evidently mean. */
import * as z from 'zod';
import { tryParseJson } from '../json.ts';
import { refuseUsage } from './render/refusal-words.ts';
import type { ArgumentFault } from './reply/refusal.ts';

const TEXT_ARGUMENTS = ['query', 'path', 'exclude', 'section'];
const QUOTED_VALUE = /^(\d{1,15}|true|false)$/;

/** The items of a list of strings, which some clients send as JSON inside a string. */
function itemsOf(value: unknown): string[] | undefined {
  const isList = typeof value === 'string' && /^\[\s*".*"\s*\]$/s.test(value);
  return z.array(z.string()).safeParse(isList ? tryParseJson(value) : value).data;
}

/** A list means what one item a line does. A pattern may itself look like a list. */
function joinList({ mode }: { mode?: unknown }, name: string, value: unknown): unknown {
  if (!TEXT_ARGUMENTS.includes(name) || (name === 'query' && mode !== 'usages' && !Array.isArray(value))) return value;
  return itemsOf(value)?.join('\n') ?? value;
}

/** Models send null or "" for what they leave out, "5" for 5, "true" for true, and a list for several lines. */
export function parseArguments<Schema extends z.ZodObject>(schema: Schema, given: object): z.infer<Schema> {
  const entries = Object.entries(given)
    .map(([name, value]): [string, unknown] => [name, joinList(given, name, value)])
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
