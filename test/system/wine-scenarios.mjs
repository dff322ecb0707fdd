/** Runs on Windows' own Node, started by wine.test.ts. Each scenario prints what it saw as JSON. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [scenario, cli, folder] = process.argv.slice(2);
process.chdir(folder);
const ROOT = join(folder, '案件 (旧) [v1]');
const GUIDE = join(ROOT, '資料', 'ガイド.md');
const home = join(folder, '山田 home');
Object.assign(process.env, { USERPROFILE: home, LOCALAPPDATA: home, APPDATA: home });
process.env.PATH = `${join(folder, 'bin')};${process.env.PATH}`;

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function run(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')}: status ${status}\n${stdout}${stderr}`);
  return stdout;
}

function serve(...args) {
  const child = spawn(process.execPath, [cli, 'serve', ...args]);
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  async function call(name, given) {
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: given } };
    child.stdin.write(`${JSON.stringify(request)}\r\n`);
    const { value } = await lines.next();
    if (!value) throw new Error(`The server ended: ${stderr}`);
    return JSON.parse(value).result.content[0].text;
  }
  const search = (query) => call('search_files', { query });
  return {
    search,
    read: (path) => call('read_file', { path }),
    async searchUntil(query, pattern) {
      for (let tries = 0; ; tries++) {
        const text = await search(query);
        if (pattern.test(text) || tries === 300) return text;
        await sleep(200);
      }
    },
    async stop() {
      child.stdin.end();
      return { status: (await closed)[0], stderr };
    },
  };
}

write(GUIDE, '# 請求\r\n\r\n請求書の発行は毎月25日です。\r\n');
write(join(ROOT, 'HR', '給与.md'), 'salaries\r\n');
write(join(ROOT, '.ENV'), 'TOKEN=unserved\r\n');

const SCENARIOS = {
  async paths() {
    run('build', `請求=${ROOT.replace(/^C/, 'c')}\\`, '--exclude', 'hr\\**', '--index', '索引\\index.json');
    const server = serve('--index', join(folder, '索引', 'index.json'));
    const spellings = ['請求\\資料\\ガイド.md', GUIDE, GUIDE.toUpperCase(), `\\\\?\\${GUIDE}`, GUIDE.normalize('NFD')];
    const reads = [];
    for (const path of spellings) reads.push(await server.read(path));
    return {
      platform: process.platform,
      files: JSON.parse(readFileSync('索引\\index.json', 'utf8')).projects[0].files,
      found: await server.search('請求書の発行'),
      reads,
      outside: await server.read(join(folder, '索引', 'index.json')),
      status: run('status', '--index', '索引\\index.json'),
      end: await server.stop(),
    };
  },

  async bulk() {
    for (let n = 0; n < 600; n++) write(join(ROOT, 'src', `${n}.ts`), `export const value${n} = ${n};\n`.repeat(400));
    run('build', `p=${ROOT}`, `billing=${join(folder, 'billing')}`);
    return {
      code: run('search', 'value599'),
      documents: run('search', '請求', '--path', '*.xlsx'),
    };
  },

  async rebuild() {
    run('build', `p=${ROOT}`);
    const server = serve();
    const answers = [await server.search('請求書')];
    const [first] = readdirSync('index.shards').filter((name) => name.endsWith('.shard'));
    write('other', '');
    let replacing;
    try {
      renameSync('other', join('index.shards', first));
    } catch (error) {
      replacing = error.code;
    }
    for (const day of [26, 27]) {
      write(GUIDE, `請求書の発行は毎月${day}日です。\r\n`);
      run('build');
      answers.push(await server.search('請求書'));
    }
    const end = await server.stop();
    run('build');
    const shards = readdirSync('index.shards').filter((name) => name.endsWith('.shard'));
    const used = JSON.parse(readFileSync('index.json', 'utf8')).shards.map(({ name }) => name);
    return { replacing, answers, end, shards: shards.sort(), used: used.sort() };
  },

  async follow() {
    const server = serve(`p=${ROOT}`);
    const first = await server.searchUntil('請求書', /25日/);
    write(join(ROOT, '資料', '返金.md'), '返金は五日以内です。\r\n');
    const added = await server.searchUntil('返金', /五日/);
    rmSync(GUIDE);
    const deleted = await server.searchUntil('請求書', /^\[/);
    const end = await server.stop();
    return {
      first,
      added,
      deleted,
      end,
      cleaned: run('clean'),
      left: readdirSync(join(home, 'project-index', 'Cache')),
    };
  },

  async setup() {
    const outputs = [run('setup', 'codex', `請求 & 入金=${ROOT}`, '--project', '請求 & 入金'), run('setup', 'codex')];
    const { transport } = JSON.parse(readFileSync('bin\\project-index.json', 'utf8'));
    return { outputs, transport, doctor: run('doctor', 'codex') };
  },

  async each() {
    for (const file of ['api\\a.md', 'api\\.git\\HEAD', '店\\b.md', '店\\.git\\HEAD'])
      write(`src\\${file}`, 'walrus\n');
    const settings = join(home, '.gemini', 'settings.json');
    write(settings, '// Mine\r\n{ "mcpServers": {} }\r\n');
    // This Windows has no git to list the tracked files.
    const setup = run('setup', 'gemini', '--each', 'src\\', '--no-ignore');
    const found = run('search', 'walrus', '--mode', 'exact', '--files-only');
    run('setup', 'gemini', '--remove');
    return { setup, found, settings: readFileSync(settings, 'utf8') };
  },
};

console.log(JSON.stringify(await SCENARIOS[scenario]()));
