/** Runs the git commands that talk to a remote. It is the one place where git makes a connection. */
import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { URL_PROTOCOLS } from '../../config/user-input.ts';
import { errorCode, Problem } from '../../problem.ts';

/** Set inside git's hooks, where they would point the command at the hook's repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH|PREFIX|NAMESPACE)$/;

const NO_PROMPT = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** Nothing goes on after git has ended, even a small transfer reports its progress, and no hook runs. */
const SETTINGS = [
  'gc.autoDetach=false',
  'maintenance.autoDetach=false',
  'fetch.unpackLimit=1',
  'core.hooksPath=/dev/null',
].flatMap((setting) => ['-c', setting]);

/** On a terminal, the silence may be a person looking for a password. */
const SILENCE_MS = { unattended: 30_000, terminal: 180_000 };
/** Once all has arrived, git checks and repacks it without a word, which takes minutes in a large repository. */
const CHECKING_MS = 3_600_000;
const HAS_ARRIVED = /^(Receiving objects: 100%.*done|From )/m;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The remote is silent or wants credentials. To ask again would double the wait, or might lock an account. */
export class NoAccess extends Problem {}

/** How a host's repository is reached: at this URL alone, with this header or with none, and never with a prompt. */
export interface HostAccess {
  url: string;
  authorization?: string;
}

export interface RemoteOptions {
  access?: HostAccess;
  signal?: AbortSignal;
  silenceMs?: number;
  /** Asked after a silence. Git reports no progress while it downloads from a plain web server. */
  isReceiving?: () => Promise<boolean>;
}

/** The functions that end each running git. One that is in a session of its own would outlive a signal to us. */
const running = new Set<() => void>();

function endWithUs(signal: NodeJS.Signals): void {
  for (const stop of running) stop();
  process.off(signal, endWithUs);
  process.kill(process.pid, signal);
}

/** Settings in the environment are in no argument list and no file. One that names the URL outranks the user's own. */
function hostEnvironment({ url, authorization }: HostAccess): NodeJS.ProcessEnv {
  const settings = [
    // Git would send the header wherever a redirect leads.
    ['http.followRedirects', 'false'],
    [`http.${url}.followRedirects`, 'false'],
    ['transfer.bundleURI', 'false'],
    ['credential.helper', ''],
    ...(authorization ? [[`http.${url}.extraHeader`, `Authorization: ${authorization}`]] : []),
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return {
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: String(first + settings.length),
    // A trace would write the header into a file.
    GIT_TRACE_REDACT: '1',
    GIT_TRACE2: '0',
    GIT_TRACE2_EVENT: '0',
    GIT_TRACE2_PERF: '0',
  };
}

/** Returns git's output. It has the user's own settings, and is ended if the remote stays silent. */
export async function contactRemote(args: readonly string[], options: RemoteOptions): Promise<string> {
  const { access, signal, silenceMs, isReceiving } = options;
  signal?.throwIfAborted();
  const isTerminal = Boolean(!access && process.stdin.isTTY && process.stderr.isTTY);
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  // In a session of its own, ssh has no terminal to ask on, and git's helpers can be ended with it.
  const detached = !isTerminal && process.platform !== 'win32';
  const child = spawn('git', [...SETTINGS, ...args], {
    env: {
      ...Object.fromEntries(inherited),
      ...(isTerminal ? {} : NO_PROMPT),
      ...(access && hostEnvironment(access)),
      GIT_ALLOW_PROTOCOL: URL_PROTOCOLS.join(':'),
      LC_ALL: 'C',
    },
    cwd: dirname(process.execPath),
    stdio: ['ignore', 'pipe', 'pipe'],
    detached,
    windowsHide: !isTerminal,
  });
  const stop = (): void => {
    try {
      if (child.pid !== undefined) process.kill(detached ? -child.pid : child.pid);
    } catch {
      // It has ended already.
    }
  };
  if (running.size === 0) for (const name of ENDING_SIGNALS) process.on(name, endWithUs);
  running.add(stop);
  signal?.addEventListener('abort', stop);

  let timer: NodeJS.Timeout | undefined;
  let hasEnded = false;
  return new Promise<string>((resolve, reject) => {
    let [output, said, hasArrived] = ['', '', false];
    const wait = (): void => {
      const limit = hasArrived ? CHECKING_MS : (silenceMs ?? SILENCE_MS[isTerminal ? 'terminal' : 'unattended']);
      clearTimeout(timer);
      if (hasEnded) return;
      timer = setTimeout(async () => {
        if ((await isReceiving?.()) || hasEnded) return wait();
        stop();
        reject(new NoAccess(`the remote gave no answer for ${limit / 1000} s. Check the URL and the network.`));
      }, limit);
    };
    wait();
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      hasArrived ||= HAS_ARRIVED.test(said + text);
      said = (said + text).slice(-4000);
      wait();
    });
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? new Problem('git is not on the PATH') : error));
    const settle = (status: number | null): void =>
      status === 0 ? resolve(output) : reject(explainFailure(said, access));
    child.on('close', settle);
    // An SSH connection that is kept for reuse holds the pipe open, so that `close` never comes.
    child.on('exit', (status) => setTimeout(() => setImmediate(settle, status), 100).unref());
  }).finally(() => {
    hasEnded = true;
    clearTimeout(timer);
    child.stdout.destroy();
    child.stderr.destroy();
    signal?.removeEventListener('abort', stop);
    running.delete(stop);
    if (running.size === 0) for (const name of ENDING_SIGNALS) process.off(name, endWithUs);
  });
}

function explainFailure(said: string, access?: HostAccess): Problem {
  const isProgress = (line: string): boolean => /\d+% \(|^ [*+ -] |^From |^Cloning into /.test(line);
  const lines = said.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !isProgress(line));
  const withAdvice = (advice: string): string => [...lines.slice(-5), advice].join('\n');
  if (access && /returned error: 30\d/.test(said)) {
    return new NoAccess(
      withAdvice('The host redirects, which is not followed. Check its url, and any proxy before it.'),
    );
  }
  if (access && /could not read Username|Authentication failed|returned error: 40[13]/.test(said)) {
    return new NoAccess(
      withAdvice("Give the host a tokenEnv whose token may read this repository's code. It takes git 2.31 or later."),
    );
  }
  if (/could not read (Username|Password)|Authentication failed|Permission denied|key verification/.test(said)) {
    return new NoAccess(
      withAdvice(
        "The remote asks for credentials. Give them to git's credential helper or an SSH agent, or build in a terminal.",
      ),
    );
  }
  const isDiskFull = /^(?!remote:).*(No space left|quota exceeded)/m.test(said);
  return new Problem(
    withAdvice(isDiskFull ? 'Make room in your cache folder.' : 'Check that "git clone" can clone the URL.'),
  );
}
