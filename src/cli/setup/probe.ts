/** A small MCP client, with which `setup` and `doctor` start a server and ask it questions. */
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { version } from '../../../package.json';
import { tryParseJson, valueAt } from '../../json.ts';
import { errorCode, Problem } from '../../problem.ts';
import { clipEnd } from '../../text/clip.ts';
import type { Launch } from './launch.ts';

const REPLY_TIME_MS = 30_000;
const EXIT_TIME_MS = 3000;
const STDERR_CHARS = 2000;

/** Clients pass on little of their environment, so a server that works in a shell may still fail in them. */
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|USER|LANG|LC_ALL|TERM|TMPDIR|TZ|PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAMFILES|TEMP|TMP)$/i;

/** The questions, over any transport. */
export abstract class Probe {
  protected abstract request(method: string, params: object): Promise<unknown>;
  protected abstract notify(method: string): void;

  async toolNames(): Promise<string[]> {
    const clientInfo = { name: 'project-index-doctor', version };
    await this.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
    this.notify('notifications/initialized');
    return namesIn(valueAt(await this.request('tools/list', {}), 'tools'));
  }

  /** The server lists one resource for each project. */
  async projectNames(): Promise<string[]> {
    return namesIn(valueAt(await this.request('resources/list', {}), 'resources'));
  }

  async call(name: string, args: object): Promise<string> {
    const result = await this.request('tools/call', { name, arguments: args });
    const text = String(valueAt(result, 'content', '0', 'text'));
    if (valueAt(result, 'isError')) throw new Problem(`${name} failed: ${text}`);
    return text;
  }
}

/** A server that was started as a client starts it. Unlike the SDK's client, it fails on stray output. */
export class ServerProbe extends Probe {
  private readonly child: ChildProcess;
  private readonly lines: AsyncIterator<string>;
  /** Says how the process ended. */
  private readonly ended: Promise<string>;
  private lastId = 0;
  stderr = '';

  constructor({ command, args, env, cwd }: Launch) {
    super();
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
    this.child = spawn(command, args, { env: { ...inherited, ...env }, cwd: cwd ?? undefined, windowsHide: true });
    const { stdin, stdout, stderr } = this.child;
    if (!stdin || !stdout || !stderr) throw new Problem(`${command} could not be started.`);
    this.ended = once(this.child, 'close').then(
      ([status, signal]) => `It ended (${signal ?? `exit status ${status}`}) without a reply.`,
      (error) => `${command} could not be started (${errorCode(error)}).`,
    );
    // A server that has gone is reported through `ended`.
    stdin.on('error', () => {});
    stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr = (this.stderr + text).slice(0, STDERR_CHARS);
    });
    this.lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  }

  async stop(): Promise<void> {
    this.child.stdin?.end();
    await Promise.race([this.ended, sleep(EXIT_TIME_MS, undefined, { ref: false })]);
    this.child.kill('SIGKILL');
    // A wrapper's own child may still hold the pipes.
    for (const pipe of this.child.stdio) pipe?.destroy();
  }

  private send(message: object): void {
    this.child.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  protected notify(method: string): void {
    this.send({ method });
  }

  protected request(method: string, params: object): Promise<unknown> {
    this.send({ id: ++this.lastId, method, params });
    const tooLate = sleep(REPLY_TIME_MS, undefined, { ref: false }).then(() => {
      throw new Problem(`It gave no reply to ${method} within ${REPLY_TIME_MS / 1000} s.`);
    });
    return Promise.race([this.reply(method, this.lastId), tooLate]);
  }

  private async reply(method: string, id: number): Promise<unknown> {
    for (;;) {
      const { done, value: line } = await this.lines.next();
      if (done) throw new Problem(await this.ended);
      if (line.trim() === '') continue;
      const message = parseMessage(line);
      if (valueAt(message, 'id') === id) return resultOf(method, message);
    }
  }
}

export function resultOf(method: string, message: unknown): unknown {
  const refusal = valueAt(message, 'error', 'message');
  if (refusal !== undefined) throw new Problem(`It refused ${method}: ${refusal}`);
  return valueAt(message, 'result');
}

function namesIn(list: unknown): string[] {
  return Array.isArray(list) ? list.map((item) => String(valueAt(item, 'name'))) : [];
}

function parseMessage(line: string): unknown {
  const message = tryParseJson(line);
  if (message !== undefined) return message;
  throw new Problem(`It printed "${clipEnd(line, 200)}" on stdout, where only JSON-RPC belongs (as "npm run" does).`);
}
