/**
 * What the command line knew when it built an index, and `status` needs later: the config, and the folders of `--each`.
 * It lies beside the shards and not in the manifest, since it is true only on this machine and no server reads it.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import * as z from 'zod';
import type { FoundRepository } from '../indexer/found-repositories.ts';
import { IndexWriter, writeProblem } from '../store/index-writer.ts';
import type { IndexLocation } from '../store/location.ts';
import type { RuleOptions } from './options.ts';

const strings = z.array(z.string());

const eachFolder = z.object({
  folder: z.string(),
  /** The roots of all the repositories that were found, also those that were left out or that the user has dropped since. */
  seen: strings,
  /** The arguments of `setup` that add a project to this index. Absent if `build` made it. */
  setup: strings.optional(),
  /** With `--here`, the repository in which that `setup` ran. */
  here: z.string().optional(),
  rules: z.object({
    include: strings.optional(),
    exclude: strings.optional(),
    untracked: z.boolean().optional(),
    ignore: z.boolean().optional(),
    ref: z.union([z.string(), z.literal(false)]).optional(),
    versions: z.union([strings, z.literal(false)]).optional(),
    history: z.string().optional(),
    installed: z.boolean().optional(),
  }),
});

const origin = z.object({
  /** The user's own config, where `setup` keeps the index away from it. */
  config: z.string().optional(),
  each: z.array(eachFolder),
});

export type EachFolder = z.infer<typeof eachFolder>;
type Origin = z.infer<typeof origin>;

const originFile = ({ shards }: IndexLocation): string => join(shards, 'origin.json');

/** Most indexes have no such file. It is used only for advice, so one that cannot be read counts as missing. */
export function readOrigin(location: IndexLocation): Origin {
  try {
    return origin.parse(JSON.parse(readFileSync(originFile(location), 'utf8')));
  } catch {
    return { each: [] };
  }
}

/** One run of `build` or `setup`. */
interface CommandRun {
  found: readonly FoundRepository[];
  options: RuleOptions;
  /** The index has started afresh, so earlier folders are forgotten. */
  afresh?: boolean;
  setup?: string[];
  here?: string;
  config?: string;
}

export async function recordOrigin(location: IndexLocation, run: CommandRun): Promise<void> {
  const { found, options, afresh, setup, here, config } = run;
  const folders = [...new Set(found.map(({ under }) => under))];
  if (folders.length === 0 && !config && !(afresh && readOrigin(location).each.length > 0)) return;
  const writer = new IndexWriter(location);
  try {
    await writer.lock();
    const earlier = afresh ? [] : readOrigin(location).each;
    const given = folders.map((folder): EachFolder => {
      const before = earlier.find((each) => each.folder === folder)?.rules;
      // As for a project, a rule stays until it is given anew, and exclusions only add.
      const exclude = [...new Set([...(before?.exclude ?? []), ...(options.exclude ?? [])])];
      const seen = found.filter(({ under }) => under === folder).map(({ root }) => root);
      const ignore = options.ignore === false || options.untracked ? options.ignore : before?.ignore;
      return {
        folder,
        seen,
        setup,
        here,
        rules: eachFolder.shape.rules.parse({ ...before, ...options, exclude, ignore }),
      };
    });
    const each = [...earlier.filter(({ folder }) => !folders.includes(folder)), ...given];
    writeAtomically(originFile(location), `${JSON.stringify({ config, each }, null, 2)}\n`, { mode: 0o600 });
  } catch (error) {
    throw writeProblem(error, location) ?? error;
  } finally {
    await writer.release();
  }
}
