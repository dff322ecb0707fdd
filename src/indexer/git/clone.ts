/** The one place that makes a connection. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { URL_PROTOCOLS, urlProblem } from '../../config/git-names.ts';
import { errorCode, errorMessage, Problem } from '../../problem.ts';
import { Git } from './git.ts';

/** Set inside git's hooks, where they would point the fetch at the hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH|PREFIX|NAMESPACE)$/;

const NO_PROMPT = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** On a terminal, the silence may be a person looking for a password. */
const SILENCE_MS = { unattended: 30_000, terminal: 180_000 };
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The `*` lets a remote whose HEAD is unborn be fetched too. */
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', '+HEAD*:refs/default/HEAD*'];

export const CLONE_NAME = /^[0-9a-f]{32}\.git$/;

export function cloneOf(url: string, clonesFolder: string): string {
  return join(clonesFolder, `${createHash('sha256').update(url).digest('hex').slice(0, 32)}.git`);
}

/** Brings a bare clone up to date, or makes it. Gives up on a remote that says nothing for `silenceMs`. */
export async function fetchClone(url: string, clone: string, silenceMs?: number): Promise<void> {
  const problem = urlProblem(url);
  if (problem) throw new Problem(`the URL ${problem}.`);
  const isNew = !existsSync(clone);
  try {
    mkdirSync(clone, { recursive: true, mode: 0o700 });
    // Every time, since a build may have been killed between the two. No template, so the clone has no hooks.
    await new Git(clone).run('init', '--quiet', '--bare', '--template=');
    await new Git(clone).run('symbolic-ref', 'HEAD', 'refs/default/HEAD');
    await fetch(url, clone, silenceMs);
  } catch (error) {
    if (isNew && existsSync(clone)) rmSync(clone, { recursive: true, force: true, maxRetries: 5 });
    throw new Problem(`it could not be fetched: ${errorMessage(error)}`);
  }
}

function fetch(url: string, clone: string, silenceMs?: number): Promise<void> {
  const isTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  const limit = silenceMs ?? (isTerminal ? SILENCE_MS.terminal : SILENCE_MS.unattended);
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const settings = [
    'gc.autoDetach=false',
    'maintenance.autoDetach=false',
    'fetch.unpackLimit=1',
    'core.hooksPath=/dev/null',
  ];
  const options = ['--progress', '--prune', '--force', '--no-tags', '--no-recurse-submodules'];
  const args = ['--git-dir', clone, ...settings.flatMap((setting) => ['-c', setting]), 'fetch', ...options];
  // In a session of its own, ssh has no terminal to ask on, and git's helpers can be ended with it.
  const detached = !isTerminal && process.platform !== 'win32';
  const child = spawn('git', [...args, '--', url, ...REFSPECS], {
    env: {
      ...Object.fromEntries(inherited),
      ...(isTerminal ? {} : NO_PROMPT),
      GIT_ALLOW_PROTOCOL: URL_PROTOCOLS.join(':'),
      LC_ALL: 'C',
    },
    cwd: dirname(process.execPath),
    stdio: ['ignore', 'ignore', 'pipe'],
    detached,
    windowsHide: !isTerminal,
  });
  const stop = (): void => {
    child.stderr.destroy();
    try {
      if (child.pid !== undefined) process.kill(detached ? -child.pid : child.pid);
    } catch {
      // It has ended already.
    }
  };
  const endWithUs = (signal: NodeJS.Signals): void => {
    stop();
    process.kill(process.pid, signal);
  };
  for (const signal of ENDING_SIGNALS) process.once(signal, endWithUs);

  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    let said = '';
    timer = setTimeout(() => {
      stop();
      reject(new Problem(`the remote gave no answer for ${limit / 1000} s. Check the URL and the network.`));
    }, limit);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-4000);
      timer.refresh();
    });
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? new Problem('git is not on the PATH') : error));
    // Not `close`: an SSH connection that is kept for reuse holds the pipe open.
    child.on('exit', (status) => (status === 0 ? resolve() : setTimeout(() => reject(fetchProblem(said)), 100)));
  }).finally(() => {
    clearTimeout(timer);
    child.stderr.destroy();
    for (const signal of ENDING_SIGNALS) process.off(signal, endWithUs);
  });
}

function fetchProblem(said: string): Problem {
  const lines = said.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !/\d+% \(|^ [*+ -] |^From /.test(line));
  const advice = /could not read (Username|Password)|Authentication failed|Permission denied|key verification/.test(
    said,
  )
    ? "The remote asks for credentials. Give them to git's credential helper or an SSH agent, or build in a terminal."
    : 'Check that "git ls-remote" can reach the URL.';
  return new Problem([...lines.slice(-5), advice].join('\n'));
}
