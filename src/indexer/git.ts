import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, errorMessage, Problem } from '../problem.ts';

/** Set inside git's hooks, where they would point every command at the hook's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

async function git(root: string, ...args: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
  // A repository must not get to run a program: not through core.fsmonitor, nor, on Windows, as a git.exe in `cwd`.
  const { stdout } = await promisify(execFile)('git', ['-C', root, '-c', 'core.fsmonitor=false', ...args], {
    env: { ...env, LC_ALL: 'C' },
    cwd: dirname(process.execPath),
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  return stdout;
}

/** The nearest folder, from this one up, that has a `.git`. */
export function checkoutAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutAround(dirname(folder));
}

/** Empty outside a repository. Throws if there is one and git will not say. */
export async function trackedFiles(root: string): Promise<string[]> {
  if (!checkoutAround(root)) return [];
  try {
    return (await git(root, 'ls-files', '-z', '--recurse-submodules')).split('\0').slice(0, -1);
  } catch (error) {
    const message = errorMessage(error)
      .replace(/^Command failed.*\n/, '')
      .trim();
    if (message.includes('not a git repository (or any')) return [];
    const cause = errorCode(error) === 'ENOENT' ? 'git is not on the PATH' : message;
    throw new Problem(
      `git cannot list the tracked files: ${cause}\nMend that, or pass --untracked to index without git.`,
    );
  }
}

export async function headCommit(root: string): Promise<string | undefined> {
  return checkoutAround(root) && answerOrNothing(git(root, 'rev-parse', '--verify', '--quiet', 'HEAD'));
}

/** The user's own ignore file, if git's settings name one. */
export function configuredIgnoreFile(root: string): Promise<string | undefined> {
  return answerOrNothing(git(root, 'config', '--path', 'core.excludesFile'));
}

function answerOrNothing(output: Promise<string>): Promise<string | undefined> {
  return output.then(
    (text) => text.trim(),
    () => undefined,
  );
}
