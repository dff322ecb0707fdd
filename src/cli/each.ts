/** `--each DIR`, and the warning for a folder of repositories that is indexed without it. */
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { resolveRoot } from '../config/roots.ts';
import { repositoryAround } from '../indexer/git/git.ts';
import { isBareRepository } from '../indexer/git/git-folder.ts';
import { log } from '../log.ts';
import { errorCode, Problem } from '../problem.ts';
import { isGitUrl } from '../store/source-kind.ts';
import { counted, someOf } from '../tools/remarks.ts';
import { commandLine } from './shell.ts';

/** How far below a root we look for repositories: enough for `host/owner/repository`. */
const MAX_DEPTH = 3;

const isRepository = (folder: string): boolean => existsSync(join(folder, '.git')) || isBareRepository(folder);

/** The folders that were named, followed by the repositories `found` directly under each of `parents`. */
export function expandEach(named: string[], parents: string[] = []): { folders: string[]; found: string[] } {
  const found = parents.flatMap((parent) => repositoriesIn(resolveRoot(parent, '.')));
  return { folders: [...named, ...found], found };
}

function repositoriesIn(parent: string): string[] {
  try {
    const entries = readdirSync(parent, { withFileTypes: true }).filter(({ name }) => name !== '.git');
    const isChosen = ({ name }: { name: string }): boolean => isRepository(join(parent, name));
    const links = entries.filter((entry) => entry.isSymbolicLink() && isChosen(entry)).map(({ name }) => name);
    if (links.length > 0) log(`warning: --each follows no link. Name these as folders: ${someOf(links, 8)}`);
    const names = entries.filter((entry) => entry.isDirectory() && isChosen(entry)).map(({ name }) => name);
    if (names.length > 0) return names.sort().map((name) => join(parent, name));
  } catch (error) {
    throw new Problem(`--each cannot list ${parent} (${errorCode(error)}). Give a folder that holds repositories.`);
  }
  throw new Problem(`--each finds no git repository directly under ${parent}. To index that folder, leave --each out.`);
}

/** `files` are the project's served paths. */
export function warnOfRepositoriesIn({ name, root }: { name: string; root: string }, files: readonly string[]): void {
  if (isGitUrl(root) || repositoryAround(root)) return;
  const folders = new Set<string>();
  for (const file of files) {
    const steps = file.split('/').slice(0, -1).slice(0, MAX_DEPTH);
    for (let depth = 1; depth <= steps.length; depth++) folders.add(steps.slice(0, depth).join('/'));
  }
  const inside = [...folders].filter((folder) => isRepository(join(root, folder)));
  if (inside.length === 0) return;
  const flag = commandLine(['--each', dirname(join(root, inside[0]))]);
  log(
    `warning: ${name} is no git repository, but holds ${counted(inside.length, 'checkout')} (${someOf(inside, 3)}). ` +
      `It is one project, with their untracked files too. For a project of each, give ${flag} instead ` +
      '(with --replace, if this one is already in the index).',
  );
}
