/** The schema of the manifest, `index.json`, which lists every tree, path and shard. */

import * as z from 'zod';
import { sum } from '../collections.ts';
import { FORMAT_NAME, FORMAT_VERSION } from './location.ts';
import { FILES_MODES, type Rules } from './rules.ts';
import { SHARD_NAME } from './shard-format.ts';

const strings = z.array(z.string());
const count = z.int().nonnegative();

const skipped = z.object({
  /** A folder's path ends with `/`, and stands for all that is in it. */
  path: z.string(),
  reason: z.string(),
  detail: z.string().optional(),
  /** Present where the file had to be read to be refused, so that it is not read again. */
  stamp: z.tuple([z.number(), z.number(), z.number(), z.string().optional()]).optional(),
});

const rules = z.object({
  files: z.enum(FILES_MODES).optional(),
  include: strings,
  exclude: strings,
  allow: strings,
  mask: strings,
  encoding: z.union([z.string(), z.record(z.string(), z.string())]).optional(),
  maxFileBytes: count.optional(),
  maxDocumentBytes: count.optional(),
  comments: z.boolean().optional(),
  ref: z.string().optional(),
  versions: strings.optional(),
  history: z.union([count, z.literal('all')]).optional(),
  installed: z.boolean().optional(),
}) satisfies z.ZodType<Rules>;

const host = z.object({
  url: z.string(),
  owner: z.string(),
  prefix: z.string().optional(),
  entry: z.string().optional(),
  id: z.number(),
  path: z.string(),
  isFork: z.boolean(),
  isArchived: z.boolean(),
  isPrivate: z.boolean(),
});

const project = z.object({
  name: z.string(),
  root: z.string(),
  /** The root with its links resolved. */
  realRoot: z.string(),
  description: z.string().optional(),
  rules,
  /** The `files` setting in force, which is the default where the rules give none. */
  admitted: z.enum(FILES_MODES),
  commit: z.string().optional(),
  /** Present if it is read from git's objects: the branch, tag or commit. */
  ref: z.string().optional(),
  /** A working tree's branch, and the commits that it lacks of the remote's default branch, as last fetched. */
  branch: z.string().optional(),
  behind: z.object({ commits: count, of: z.string() }).optional(),
  /** The repository's page on its git host, with no user name or token; and the root's folder in the repository. */
  gitHost: z.object({ url: z.string(), folder: z.string() }).optional(),
  /** When a URL was last fetched. */
  fetchedAt: z.iso.datetime().optional(),
  /** Present if a host listed it. */
  host: host.optional(),
  /** A digest of the host's refs, for as long as the files are all that those and the rules give. */
  remoteRefs: z.string().optional(),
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
  /** Present if it is read from git's objects: a digest of all that decides which paths the past withholds. */
  withheld: z.string().optional(),
  /** The whitelist: NFC, sorted by code unit. It is checked by hand, since zod is slow on tens of thousands. */
  files: z.custom<string[]>((files) => Array.isArray(files) && files.every((file) => typeof file === 'string')),
  skipped: z.array(skipped),
  /** Set if `skipped` was listed under these very rules, so that a reply may name its unread files. */
  namesUnread: z.boolean().optional(),
});

/** How far a search for former names has read, so that the next one reads only the commits that are new. */
const searchCheckpoint = z.object({
  /** A digest of what makes a path private. */
  basis: z.string(),
  /** It read the commits that `tips` have and `base` lacks. */
  tips: strings,
  base: z.string().optional(),
  /** The commits that its names rest on. */
  witnesses: strings,
  /** The default branch's tip, and the names that showed only when it was compared with an unrelated commit. */
  mainline: z.string().optional(),
  leapt: strings,
  /** For each file of such a commit whose content has had a private name, as `COMMIT:PATH`, that name. */
  copies: z.record(z.string(), z.string()),
  /** In base 64, the start of the id of each blob that had a private name, and of each other one that was deleted. */
  privateBlobs: z.string(),
  deletedBlobs: z.string(),
});
export type SearchCheckpoint = z.infer<typeof searchCheckpoint>;

/** Text that is served only to a call that names it: a project at another ref, or its commit messages. */
const pastTree = project.extend({
  parent: z.string(),
  kind: z.enum(['version', 'history']),
  /** A history has a file for each commit, named by its short id. */
  log: z
    .object({
      /** Those names, newest first, joined by spaces. */
      order: z.string(),
      /** For the commit of the project and of each version, in base 64, a bit for each of them: 1 if it lacks that one. */
      lacking: z.record(z.string(), z.string()),
      /** The served paths that they touch, by which a build tells that the rules still leave the same ones. */
      paths: strings,
      /** For the same commits, the short ids of their newest ancestors that were not read, joined by spaces. */
      cutAt: z.record(z.string(), z.string()).optional(),
      /** Whether a shallow clone cut it, and not only the limit. */
      isShallow: z.boolean().optional(),
      /** The former names of private files, which take long to find. */
      formerNames: z.array(z.tuple([z.string(), z.string(), z.string()])).optional(),
      checkpoint: searchCheckpoint.optional(),
    })
    .optional(),
});

const shard = z.object({
  name: z.string().regex(SHARD_NAME),
  version: z.int().min(1).max(FORMAT_VERSION),
  files: count,
  bytes: z.uint32(),
  checksum: z.uint32(),
});

/** Keys that it does not know are ignored, so one can be added without a new format. */
export const manifestSchema = z
  .object({
    format: z.literal(FORMAT_NAME),
    /** The oldest reader that can open it. */
    version: z.int().min(1),
    /** The oldest build that can update it without losing a rule that it records. */
    oldestWriter: z.int().min(1),
    tokenizer: z.string(),
    maxReplyBytes: count.optional(),
    /** The projects whose docs are mostly Japanese. */
    japaneseDocs: strings,
    /** Sorted by name. */
    projects: z.array(project),
    /** The versions and histories. Their files come after those of `projects`. */
    hiddenProjects: z.array(pastTree),
    shards: z.array(shard),
  })
  .refine(
    ({ projects, hiddenProjects, shards }) =>
      sum([...projects, ...hiddenProjects].map(({ files }) => files.length)) === sum(shards.map(({ files }) => files)),
    'its paths do not agree with its shards',
  );

export type Skipped = z.infer<typeof skipped>;
export type PastTreeRecord = z.infer<typeof pastTree>;
/** Any tree. A project's record has no `kind` on disk, and only a past tree's has a `parent`. */
export interface TreeRecord extends z.infer<typeof project>, Partial<Pick<PastTreeRecord, 'parent' | 'log'>> {
  kind?: 'project' | PastTreeRecord['kind'];
  /** Set on a tree that was read for a call, and is in no manifest. */
  isMounted?: boolean;
}
export type Manifest = z.infer<typeof manifestSchema>;

export function isPastTree<Record extends TreeRecord>(tree: Record): tree is Record & PastTreeRecord {
  return tree.parent !== undefined;
}
