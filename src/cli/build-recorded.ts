/**
 * `build --project` and `build --name`: a build of what is recorded already. Replies advise these, since they spell
 * out no root, and since rule flags alone would change every project.
 */

import { existsSync } from 'node:fs';
import { readConfig } from '../config/config-file.ts';
import { Problem, UsageProblem } from '../problem.ts';
import { readManifest } from '../store/manifest-file.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { someOf } from '../text/phrases.ts';
import { type BuildFlags, build, buildAndSummarize } from './build.ts';
import { hasRuleFlags, locationOf, type ReadOptions, ruleFlagsOf } from './options.ts';
import { extendedConfig, saveConfig, savedConfigPath, withSetupLock } from './setup/saved-config.ts';
import { SERVER_NAME } from './setup/setup-options.ts';

type Options = BuildFlags & ReadOptions;

export async function buildRecorded(folders: string[], { name, project = [], ...options }: Options): Promise<void> {
  if (folders.length > 0 || options.each || options.replace || options.config !== undefined) {
    throw new UsageProblem(
      '--project and --name choose what is recorded, so folders, --each, --replace and --config cannot go with them.',
    );
  }
  if (name === undefined) return build(asFolders(project, readManifest(locationOf(options))?.projects), options);
  const config = savedConfigPath(name);
  if (options.index !== undefined || (options.dryRun && hasRuleFlags(options))) {
    throw new UsageProblem(
      "--name builds setup's own index, so --index cannot go with it, nor --dry-run with rule flags.",
    );
  }
  if (!SERVER_NAME.test(name) || !existsSync(config)) {
    throw new Problem(`Setup has saved no config named "${name}". For a config of your own, use --config.`);
  }
  if (!hasRuleFlags(options)) return build([], { ...options, config });
  if (options.every !== undefined) throw new UsageProblem('--every saves no rule flags. Give them to one build first.');
  await withSetupLock((confirmLock) => buildAndSave(config, project, options, confirmLock));
}

/** It builds before it saves the config, so that a mistyped version does not stay in it. */
async function buildAndSave(file: string, names: string[], options: Options, confirmLock: () => void): Promise<void> {
  const folders = asFolders(names, readConfig(file).projects);
  const config = extendedConfig(file, { kind: 'folders', folders, flags: ruleFlagsOf(options), replace: false });
  const built = await buildAndSummarize(
    { location: locationOf({ config: file }), wanted: { kind: 'config', config } },
    [],
  );
  if (!built) return buildAndSave(file, names, options, confirmLock);
  confirmLock();
  saveConfig(file, built.manifest.projects, false);
}

/** Each project as `NAME=DIR`, with the root that is recorded. */
function asFolders(names: readonly string[], recorded: readonly ProjectSpec[] = []): string[] {
  return names.map((given) => {
    const project = recorded.find(({ name }) => name === given.normalize('NFC'));
    if (project) return `${project.name}=${project.root}`;
    const known = someOf(
      recorded.map(({ name }) => name),
      20,
    );
    throw new Problem(`The index has no project "${given}". ${known ? `Give one of: ${known}` : 'Check --index'}.`);
  });
}
