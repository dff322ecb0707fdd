/**
 * Runs git in a repository so that it only reads: it starts no other program, makes no connection and writes nothing.
 */
import {
  type ChildProcessWithoutNullStreams,
  execFile,
  type SpawnOptionsWithoutStdio,
  spawn,
} from 'node:child_process';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, errorMessage, Problem } from '../../problem.ts';
import { findCheckout, findRepository, isBareRepository } from './git-files.ts';
import { currentGitScope } from './git-scope.ts';

/** The environment variables that say where the user's own git settings are, as far as they are set. */
export type GitSettings = Record<string, string>;

const SETTINGS_VARIABLES = ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM'].concat(
  process.platform === 'win32' ? ['HOME'] : [],
);

/**
 * Git's other variables are dropped. They can point it at another repository (as inside a hook), hide the one that is
 * there, or have it run a program or write a trace.
 */
const KEPT_VARIABLES = /^(?!GIT_)|^GIT_(CONFIG_|EXEC_PATH$|TEST_ASSUME_DIFFERENT_OWNER$)/i;

/** These outrank any config file. */
const OFFLINE_AND_READ_ONLY = {
  // A partial clone fetches what it lacks, with whatever program its config names.
  GIT_NO_LAZY_FETCH: '1',
  // The same for a git that is too old for that variable: no protocol is allowed.
  GIT_ALLOW_PROTOCOL: '',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TRACE2: '0',
  GIT_TRACE2_EVENT: '0',
  GIT_TRACE2_PERF: '0',
  LC_ALL: 'C',
};

/** In a scope, commits are read as they were made: a replace ref or a graft could lead to one that is out of reach. */
const AS_COMMITTED = { GIT_NO_REPLACE_OBJECTS: '1', GIT_GRAFT_FILE: '' };

/** The most that a command in a scope may print, unless it is streamed. */
const MAX_SCOPED_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_COMPLAINT_CHARS = 2000;

export class TooMuchOutput extends Problem {}

/** A config can include a file that never ends, such as a FIFO. */
const TIME_LIMIT_S = 120;

/**
 * The settings that apply to a project: those of every build so far. A client starts a server with few variables, and
 * its builds must not serve what the user's own build skipped.
 */
export function gitSettingsAfter(recorded: readonly GitSettings[] = []): GitSettings[] {
  const present = SETTINGS_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const settings: GitSettings = Object.fromEntries(present);
  const isKnown = recorded.some((known) => JSON.stringify(known) === JSON.stringify(settings));
  return isKnown || (present.length === 0 && recorded.length > 0) ? [...recorded] : [...recorded, settings];
}

/** Git in one folder. Nothing in the repository's config can loosen the limits. */
export class Git {
  private partial?: Promise<boolean>;

  constructor(
    readonly folder: string,
    private readonly settings: GitSettings = {},
    private readonly asCommitted = false,
  ) {}

  /** Throws a `Problem` with git's own message. */
  async run(...args: string[]): Promise<string> {
    return (await this.bytes(args)).toString();
  }

  async bytes(args: readonly string[], input?: string): Promise<Buffer> {
    if (currentGitScope()) return collect(this.stream(args, input));
    const limits = { maxBuffer: Number.POSITIVE_INFINITY, timeout: TIME_LIMIT_S * 1000 };
    try {
      const running = promisify(execFile)('git', this.argsFor(args), {
        ...this.options(),
        ...limits,
        encoding: 'buffer',
      });
      // If git ends before it has read its input, its own message says why.
      running.child.stdin?.on('error', () => {}).end(input);
      return (await running).stdout;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') throw new Problem('git is not on the PATH');
      if (error instanceof Error && 'killed' in error && error.killed) {
        throw new Problem(`git gave no answer in ${TIME_LIMIT_S} s`);
      }
      throw new Problem(
        errorMessage(error)
          .replace(/^Command failed.*\n/, '')
          .trim(),
      );
    }
  }

  /** A command's output as it comes. Leaving the loop early ends the process. Throws as `run` does, after the output. */
  async *stream(args: readonly string[], input?: string): AsyncGenerator<Buffer> {
    const scope = currentGitScope();
    const endTurn = await scope?.turns.take(scope.signal);
    let child: ChildProcessWithoutNullStreams | undefined;
    try {
      const started = this.start(...args);
      child = started;
      let complaint = '';
      started.stderr.on('data', (text: Buffer) => {
        complaint = `${complaint}${text}`.slice(-MAX_COMPLAINT_CHARS);
      });
      const ended = new Promise<number | Error | null>((done) => started.on('error', done).on('close', done));
      started.stdin.on('error', () => {}).end(input);
      yield* started.stdout;
      const status = await ended;
      scope?.signal.throwIfAborted();
      if (errorCode(status) === 'ENOENT') throw new Problem('git is not on the PATH');
      if (status !== 0) throw new Problem(complaint.trim() || `git ended with ${status}`);
    } finally {
      child?.kill('SIGKILL');
      endTurn?.();
    }
  }

  /** Starts a command that reads requests from its stdin, and answers each in turn. */
  start(...args: string[]): ChildProcessWithoutNullStreams {
    const signal = currentGitScope()?.signal;
    signal?.throwIfAborted();
    const child = spawn('git', this.argsFor(args), this.options());
    const kill = (): void => {
      child.kill('SIGKILL');
      // On Windows git.exe is a launcher, whose child would keep the pipes open.
      child.stdin.destroy();
      child.stdout.on('error', () => {}).destroy(signal?.reason);
    };
    signal?.addEventListener('abort', kill);
    return child.on('close', () => signal?.removeEventListener('abort', kill));
  }

  /** The command's one line, or nothing if it fails. */
  ask(...args: string[]): Promise<string | undefined> {
    return this.run(...args).then(
      (text) => text.replace(/\n$/, ''),
      () => {
        // A command that was stopped has not said no.
        currentGitScope()?.signal.throwIfAborted();
        return undefined;
      },
    );
  }

  /** Whether it is a partial clone, which lacks objects by design. Git's own messages about that vary by version. */
  isPartial(): Promise<boolean> {
    this.partial ??= Promise.all([
      this.ask('config', 'extensions.partialClone'),
      this.ask('config', '--bool', '--get-regexp', '^remote\\..*\\.promisor$'),
    ]).then(([remote, promisors = '']) => Boolean(remote) || / true$/m.test(promisors));
    return this.partial;
  }

  /** Empty outside a repository. Throws if there is one and git will not say. */
  async trackedFiles(warn: (warning: string) => void): Promise<string[]> {
    if (!findCheckout(this.folder)) return [];
    try {
      const listing = await this.run('ls-files', '-z', '--recurse-submodules').catch(async (error: unknown) => {
        if (!(await this.isPartial())) throw error;
        warn('submodules are left out, since this partial clone would have to fetch their list. Check out .gitmodules');
        return this.run('ls-files', '-z', '--sparse');
      });
      return listing.split('\0').slice(0, -1);
    } catch (error) {
      if (errorMessage(error).includes('not a git repository (or any')) return [];
      throw new Problem(
        `git cannot list the tracked files: ${errorMessage(error)}\nMend that, or pass --untracked to index without git.`,
      );
    }
  }

  userIgnoreFile(): Promise<string> {
    return this.userFile('core.excludesFile', 'ignore');
  }

  userAttributesFile(): Promise<string> {
    return this.userFile('core.attributesFile', 'attributes');
  }

  /** A file of the user's own, which `setting` may move. A relative path starts at the top of the checkout. */
  private async userFile(setting: string, name: string): Promise<string> {
    const { XDG_CONFIG_HOME, HOME = homedir() } = this.settings;
    const file =
      (await this.ask('config', '--path', setting)) ?? join(XDG_CONFIG_HOME ?? join(HOME, '.config'), 'git', name);
    return resolve(findRepository(this.folder)?.top ?? this.folder, file);
  }

  private argsFor(args: readonly string[]): string[] {
    // `safe.bareRepository` guards against one that is entered by accident, and this one has been named as a root.
    const bare = isBareRepository(this.folder) ? ['-c', 'safe.bareRepository=all'] : [];
    // Before git 2.42, a config could turn replace refs on again.
    const replace = currentGitScope() ? ['-c', 'core.useReplaceRefs=false'] : [];
    return ['-C', this.folder, '-c', 'core.fsmonitor=', ...bare, ...replace, ...args];
  }

  private options(): Pick<SpawnOptionsWithoutStdio, 'env' | 'cwd' | 'windowsHide'> {
    const inherited = Object.entries(process.env).filter(
      ([name]) => KEPT_VARIABLES.test(name) && !SETTINGS_VARIABLES.includes(name),
    );
    return {
      env: {
        ...Object.fromEntries(inherited),
        ...this.settings,
        ...OFFLINE_AND_READ_ONLY,
        ...((this.asCommitted || currentGitScope()) && AS_COMMITTED),
      },
      // Windows would run a git.exe that lies in the current folder.
      cwd: dirname(process.execPath),
      windowsHide: true,
    };
  }
}

async function collect(output: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of output) {
    length += chunk.length;
    if (length > MAX_SCOPED_OUTPUT_BYTES) throw new TooMuchOutput('git has more to say than one call may read');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
