import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import fastGlob from 'fast-glob';
import { expect, onTestFinished } from 'vitest';
import { launch } from './processes.ts';
import { CLI, canRunWarm, canStartWarm, runWarm, WarmCommand } from './warm-cli.mjs';

export { CLI };

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const FIXTURES = ['billing', 'shop'].map((name) => join(REPOSITORY, 'fixtures', name));

/** The user's own settings; and extra certificates, which Node takes longer to load than the program takes to run. */
const NOT_INHERITED = /^(npm_|GIT_|XDG_|INIT_CWD|NODE_EXTRA_CA_CERTS)/i;

let fixturesIndex;

/** A folder of its own, with its own home, in which a test runs the built program. It goes when the test ends. */
export function sandbox(files = {}) {
  const box = new Sandbox();
  onTestFinished(() => box.dispose());
  return box.write(files);
}

/** The client's stdio transport insists on starting the process. The server's frames messages alike, on any streams. */
class StartedServerTransport extends StdioServerTransport {
  constructor(server) {
    super(server.child.stdout, server.child.stdin);
    this.server = server;
    server.child.stderr.on('data', (data) => process.stderr.write(data));
  }

  async close() {
    await super.close();
    this.server.child.stdin.end();
    this.server.child.stdout.resume();
    await this.server.exited;
  }
}

export class Sandbox {
  dir = realpathSync.native(mkdtempSync(join(tmpdir(), 'project-index-')));
  env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    ...Object.fromEntries(['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'].map((name) => [name, this.path('home')])),
  };
  clients = [];

  path(...steps) {
    return join(this.dir, ...steps);
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
    return this;
  }

  config(projects, settings = {}) {
    return this.write({ 'project-index.config.json': JSON.stringify({ projects, ...settings }, null, 2) });
  }

  git(folder, ...args) {
    const settings = [
      'user.name=test',
      'user.email=test@example.com',
      'protocol.file.allow=always',
      'maintenance.auto=false',
    ];
    const options = { cwd: this.path(folder), env: this.env, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options);
  }

  /** Makes a folder a repository, if it is not one, and commits all that git does not ignore. */
  commit(folder) {
    if (!existsSync(this.path(folder, '.git'))) this.git(folder, 'init', '-q', '-b', 'main');
    this.git(folder, 'add', '-A');
    this.git(folder, 'commit', '-q', '-m', 'Change');
    return this;
  }

  /** Options for `spawn` as a user with no privileges, who may be unable to reach this checkout or its Node. */
  asNobody() {
    cpSync(dirname(CLI), this.path('program', 'dist'), { recursive: true });
    cpSync(process.execPath, this.path('program', 'bin', 'node'));
    cpSync(join(REPOSITORY, 'package.json'), this.path('program', 'package.json'));
    return {
      uid: 65534,
      gid: 65534,
      node: this.path('program', 'bin', 'node'),
      cli: this.path('program', 'dist', 'cli.js'),
    };
  }

  spawn(args, { node = process.execPath, cli = CLI, ...options } = {}) {
    const defaults = { cwd: this.dir, env: this.env, encoding: 'utf8', maxBuffer: 1 << 28 };
    const { status, stdout, stderr } = spawnSync(node, [cli, ...args], { ...defaults, ...options });
    return { status, stdout, stderr };
  }

  /** As `spawn`, but without a new process where that makes no difference. */
  run(...args) {
    return this.runWith({}, ...args);
  }

  /** As `run`, with more variables in its `env`, an `input` or another `cwd`. */
  runWith({ env: variables, input, cwd = this.dir }, ...args) {
    const env = { ...this.env, ...variables };
    return canRunWarm(env) ? runWarm({ args, cwd, env, input }) : this.spawn(args, { cwd, env, input });
  }

  startWarm(args, env) {
    return canStartWarm(env) ? new WarmCommand({ args, cwd: this.dir, env }) : undefined;
  }

  /** Runs a command that must succeed, and returns its stdout. */
  ok(...args) {
    const { status, stdout, stderr } = this.run(...args);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  build(...args) {
    this.ok('build', ...args);
    return this;
  }

  /** As `build(...FIXTURES)`. Only the first sandbox of a process builds, and the others get a copy of its index. */
  buildFixtures() {
    if (fixturesIndex) return this.write(fixturesIndex);
    fixturesIndex = this.build(...FIXTURES).indexFiles();
    return this;
  }

  search(...args) {
    return JSON.parse(this.ok('search', '--json', ...args));
  }

  read(...args) {
    return JSON.parse(this.ok('read', '--json', ...args));
  }

  manifest(name = 'index') {
    return JSON.parse(readFileSync(this.path(`${name}.json`), 'utf8'));
  }

  /** The whitelist, as `project/path`. */
  served() {
    return this.manifest().projects.flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  }

  /** Skipped paths of the first project, with their reasons. */
  skipped() {
    return Object.fromEntries(this.manifest().projects[0].skipped.map(({ path, reason }) => [path, reason]));
  }

  /** The index's files, as `write` takes them. */
  indexFiles() {
    const shards = readdirSync(this.path('index.shards')).map((name) => join('index.shards', name));
    return Object.fromEntries(['index.json', ...shards].map((path) => [path, readFileSync(this.path(path))]));
  }

  /** Every byte of the index on disk. */
  indexBytes() {
    return Buffer.concat(Object.values(this.indexFiles()));
  }

  /** Starts `serve` behind the official client. `search` and `read` return the text and fail on a tool error. */
  async connect(...args) {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
    await client.connect(new StartedServerTransport(launch(this, ['serve', ...args])));
    this.clients.push(client);
    const call = async (name, given) => {
      const { content, isError = false } = await client.callTool({ name, arguments: given });
      return { text: content[0].text, isError };
    };
    const expecting = (isError) => async (name, given) => {
      const reply = await call(name, given);
      expect(reply.isError, reply.text).toBe(isError);
      return reply.text;
    };
    return {
      client,
      call,
      search: (query, rest = {}) => expecting(false)('search_files', { query, ...rest }),
      read: (path, rest = {}) => expecting(false)('read_file', { path, ...rest }),
      refusal: expecting(true),
    };
  }

  /** Pipes raw input into `serve`, and returns the messages that it wrote. */
  pipe(input, ...args) {
    const { status, stdout, stderr } = this.runWith({ input }, 'serve', ...args);
    expect(status, stderr).toBe(0);
    return stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  async dispose() {
    await Promise.all(this.clients.map((client) => client.close()));
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function toolCall(id, name, args) {
  return JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });
}

/** Every file and folder under `folder`, with its size and time, to show that nothing was written. */
export function stateOf(folder) {
  return fastGlob
    .sync('**', { cwd: folder, dot: true, stats: true, onlyFiles: false })
    .map(({ path, stats }) => `${path} ${stats.size} ${stats.mtimeMs}`)
    .sort();
}
