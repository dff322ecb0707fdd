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

/** The most memory that a running process has had. Linux only, like `Server.openFiles`. */
export function peakBytesOf(pid?: number | string): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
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

  /** All the lines of a read, over its pages, without its remarks. Undefined if it is refused. */
  async readAll(path: string, section?: string): Promise<string | undefined> {
    let text = '';
    for (let start_line = 1, total = 1; start_line <= total; ) {
      const args = { path, section, ...(start_line > 1 && { start_line }) };
      const { content, isError } = await this.request('tools/call', { name: 'read_file', arguments: args });
      if (isError) return undefined;
      const [heading, ...lines] = content[0].text.split('\n');
      const [, first, last, all] = (/:(\d+)-(\d+) of (\d+)/.exec(heading) ?? []).map(Number);
      for (const line of lines.slice(0, last - first + 1)) text += `${line}\n`;
      [start_line, total] = [last + 1, all];
    }
    return text;
  }

  peakBytes(): number {
    return peakBytesOf(this.child.pid);
  }

  openFiles(): number {
    return readdirSync(`/proc/${this.child.pid}/fd`).length;
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await once(this.child, 'exit');
  }
}

export async function openServer(index: string, ...args: string[]): Promise<Server> {
  const server = new Server('--index', index, ...args);
  await server.open();
  return server;
}
