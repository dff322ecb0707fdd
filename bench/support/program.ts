import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** As bare as what Codex gives a server. NODE_EXTRA_CA_CERTS alone would triple Node's own start-up. */
export const BARE_ENV = { PATH: process.env.PATH, HOME: process.env.HOME };

export function build(index: string, ...args: string[]): string {
  return execFileSync(process.execPath, [CLI, 'build', '--index', index, ...args], { encoding: 'utf8', stdio: 'pipe' });
}

interface Result {
  content: { text: string }[];
  isError?: boolean;
  instructions?: string;
  tools?: unknown;
}

/** The real stdio server behind the least client there can be, so that a timing is the server's. One call at a time. */
export class Server {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private id = 0;

  constructor(...args: string[]) {
    this.child = spawn(process.execPath, [CLI, 'serve', ...args], { env: BARE_ENV });
    this.child.stderr.pipe(process.stderr);
    this.lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  async request(method: string, params?: object): Promise<Result> {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++this.id, method, params })}\n`);
    const reply: { result?: Result; error?: { message: string } } = JSON.parse((await this.lines.next()).value);
    if (!reply.result) throw new Error(reply.error?.message);
    return reply.result;
  }

  /** The handshake and the tool list, as a client opens. */
  async open(): Promise<Pick<Result, 'instructions' | 'tools'>> {
    const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
    const { instructions } = await this.request('initialize', hello);
    this.child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    return { tools: (await this.request('tools/list')).tools, instructions };
  }

  async call(name: 'search_files' | 'read_file', args: object): Promise<string> {
    const { content, isError } = await this.request('tools/call', { name, arguments: args });
    if (isError) throw new Error(`${JSON.stringify(args)}: ${content[0].text}`);
    return content[0].text;
  }

  /** Linux only, like `openFiles`. */
  peakBytes(): number {
    return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))?.[1]);
  }

  openFiles(): number {
    return readdirSync(`/proc/${this.child.pid}/fd`).length;
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await once(this.child, 'exit');
  }
}
