import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { errorCode, Problem } from '../problem.ts';
import type { IndexLocation } from './location.ts';
import { FORMAT_NAME, FORMAT_VERSION, looksLikeManifest } from './manifest-signature.ts';
import { FILES_MODES } from './rules.ts';
import { SHARD_NAME } from './shard-format.ts';

const strings = z.array(z.string());
const count = z.int().nonnegative();

const skipped = z.object({
  /** A folder's path ends with `/`, and stands for all that is in it. */
  path: z.string(),
  reason: z.string(),
  detail: z.string().optional(),
  /** Present where the file had to be read to be refused, so that it is not read again. */
  stamp: z.tuple([z.number(), z.number(), z.number()]).optional(),
});

const project = z.object({
  name: z.string(),
  root: z.string(),
  /** The root with its links resolved. */
  realRoot: z.string(),
  description: z.string().optional(),
  rules: z.object({
    files: z.enum(FILES_MODES).optional(),
    include: strings,
    exclude: strings,
    allow: strings,
    mask: strings,
    encoding: z.union([z.string(), z.record(z.string(), z.string())]).optional(),
    maxFileBytes: count.optional(),
    maxDocumentBytes: count.optional(),
  }),
  /** The `files` setting in force, which is the default where the rules give none. */
  admitted: z.enum(FILES_MODES),
  commit: z.string().optional(),
  builtAt: z.iso.datetime(),
  /** Why the last build could not read the root. The text is then that of `builtAt`. */
  stale: z.string().optional(),
  /** Which revision of the readers, masks and outlines made the text. Another one reads every file again. */
  analysis: count,
  /** The text was masked again without its root, so every file is read once the root is back. */
  rereadAll: z.boolean().optional(),
  /** Where each build so far found the user's git settings, as environment variables. */
  gitSettings: z.array(z.record(z.string(), z.string())).optional(),
  /** A digest of the encodings that git's attributes declare. Another one reads every file again. */
  attributes: z.string().optional(),
  /** The whitelist: NFC, sorted by code unit. */
  // By hand, since a server checks tens of thousands of them before its handshake.
  files: z.custom<string[]>((files) => Array.isArray(files) && files.every((file) => typeof file === 'string')),
  skipped: z.array(skipped),
});

const manifest = z
  .object({
    format: z.literal(FORMAT_NAME),
    version: z.literal(FORMAT_VERSION),
    maxReplyBytes: count.optional(),
    /** Sorted by name. */
    projects: z.array(project),
    shards: z.array(
      z.object({ name: z.string().regex(SHARD_NAME), files: count, bytes: z.uint32(), checksum: z.uint32() }),
    ),
  })
  .refine(
    ({ projects, shards }) =>
      projects.reduce((sum, { files }) => sum + files.length, 0) === shards.reduce((sum, { files }) => sum + files, 0),
    'its paths do not agree with its shards',
  );

export type Skipped = z.infer<typeof skipped>;
export type ProjectRecord = z.infer<typeof project>;
export type Manifest = z.infer<typeof manifest>;

/** A manifest of ours that this version cannot use. A build that is told all the rules anew may replace it. */
export class UnusableManifest extends Problem {}

const START_AFRESH = 'build it afresh from its config, or with "project-index build --replace DIR..." and its rules';

/** Undefined if there is none yet. Throws if the file is not ours. */
export function readManifestText(location: IndexLocation): string | undefined {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(location.manifest));
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return undefined;
    throw new Problem(`The index cannot be read (${code}). Check that --index names a file that you may read.`);
  }
  if (!looksLikeManifest(text)) {
    throw new Problem(
      'The index file was not written by project-index, so it is left alone. Move it away, or name another with --index.',
    );
  }
  return text;
}

/** Undefined if there is none yet. */
export function readManifest(location: IndexLocation): Manifest | undefined {
  const text = readManifestText(location);
  if (text === undefined) return undefined;
  let json: { version?: unknown };
  try {
    json = JSON.parse(text);
  } catch {
    throw new UnusableManifest(`The index is damaged: its JSON is cut short or broken. To mend it, ${START_AFRESH}.`);
  }
  if (typeof json.version === 'number' && json.version > FORMAT_VERSION) {
    throw new UnusableManifest(
      `The index has format version ${json.version}, and this project-index reads up to ${FORMAT_VERSION}. ` +
        `Upgrade project-index, or ${START_AFRESH}.`,
    );
  }
  const parsed = manifest.safeParse(json, { jitless: true });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new UnusableManifest(`The index is damaged: ${[...path, message].join(': ')}. To mend it, ${START_AFRESH}.`);
}
