import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { name, version } from '../../package.json';
import registryEntry from '../../server.json';
import { eventually } from '../freshness/support.ts';
import { send } from '../http/support.ts';
import { filesUnder } from '../setup/home.ts';
import { FIXTURES, REPOSITORY, sandbox, toolCall } from '../support/sandbox.ts';
import { ask, startBrowse } from '../web/support.ts';

const PATIENT = { timeout: 900_000 };

/** With the real home, where npm finds its registry and its cache. */
function npm(cwd, ...args) {
  return execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** A copy of what a clone would hold, so that packing does not rewrite the dist/ that other tests are running. */
function withSource() {
  const box = sandbox();
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter((file) => file && existsSync(join(REPOSITORY, file)))) {
    cpSync(join(REPOSITORY, file), box.path('source', file));
  }
  mkdirSync(box.path('app'));
  return box;
}

/** Starts a server as a client would, and asks it what needs the index, a grammar and the version. */
async function expectWorkingServer(box, { command, args }) {
  const client = new Client({ name: 'test', version: '1' });
  box.clients.push(client);
  await client.connect(new StdioClientTransport({ command, args, cwd: box.path('app'), env: box.env }));
  const search = async (given) => (await client.callTool({ name: 'search_files', arguments: given })).content[0].text;
  expect(client.getServerVersion().version).toBe(version);
  await eventually(() => search({ query: '請求書の発行' })).toContain('billing/docs/invoices.md:');
  await eventually(() => search({ query: 'calculateTax', mode: 'usages' })).toMatch(
    /subtotal \+ calculateTax.*\[unsure: none\]/s,
  );
}

async function expectWorkingPage(box, cli) {
  const { origin, secret, stop } = await startBrowse(box, ['--no-open', '--index', 'app/index.json'], {}, cli);
  onTestFinished(stop);
  const assets = (await send(origin)).body.match(/assets\/[\w.-]+/g);
  expect(assets).toContain('assets/main.js');
  for (const asset of assets) expect((await send(`${origin}/${asset}`)).status, asset).toBe(200);
  expect((await ask(origin, secret, 'search', { query: '請求書の発行' })).body).toContain('billing/docs/invoices.md');
}

async function expectWorkingInstall(box) {
  const command = box.path('app', 'node_modules', '.bin', 'project-index');
  const run = (args, input) =>
    execFileSync(command, args, { cwd: box.path('app'), env: box.env, encoding: 'utf8', input });
  const pdf = box.path('papers', 'pages.pdf');
  cpSync(join(REPOSITORY, 'test/data/documents/pages.pdf'), pdf);
  expect(run(['build', ...FIXTURES, box.path('papers')])).toMatch(/papers.*indexed {2}1 file/s);
  const search = toolCall(1, 'search_files', { query: '請求書の発行' });
  expect(run(['serve'], search)).toContain('billing/docs/invoices.md:');
  const args = registryEntry.packages[0].packageArguments.flatMap(({ value }) => value ?? FIXTURES);
  await expectWorkingServer(box, {
    command: 'npx',
    args: ['--offline', '--update-notifier=false', '--no', name, ...args],
  });
  await expectWorkingPage(box, command);
  const output = run(['setup', 'cursor', ...FIXTURES, '--instruct']);
  expect(output).toMatch(/answered in \d+ ms/);
  expect(readdirSync(box.path('home/.agents/skills/project-index'))).toEqual(['SKILL.md']);
  const bytes = filesUnder(box.path('app')).reduce((sum, file) => sum + statSync(file).size, 0);
  console.log(`Installed: ${(bytes / 1e6).toFixed(1)} MB`);
  expect(bytes).toBeLessThanOrEqual(20e6);
}

test('the tarball installs with scripts off, builds and serves', PATIENT, async () => {
  const box = withSource();
  symlinkSync(join(REPOSITORY, 'node_modules'), box.path('source', 'node_modules'));
  const [{ filename, files }] = JSON.parse(npm(box.path('source'), 'pack', '--json', '--foreground-scripts=false'));
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining(['dist/config.schema.json', 'dist/THIRD-PARTY-LICENSES.txt', 'LICENSE', 'README.md']),
  );
  expect(
    paths.filter(
      (path) => !/^(dist\/|docs\/|skills\/|README|CHANGELOG|CONTRIBUTING|LICENSE$|package\.json$)/.test(path),
    ),
  ).toEqual([]);
  npm(box.path('app'), 'install', '--prefix', '.', '--ignore-scripts', box.path('source', filename));
  await expectWorkingInstall(box);
});

test('a git URL installs, builds and serves', PATIENT, async () => {
  const box = withSource().commit('source');
  npm(box.path('app'), 'install', '--prefix', '.', `git+${pathToFileURL(box.path('source'))}`);
  await expectWorkingInstall(box);
});

test('the MCPB bundle is valid, asks for folders, and serves them', PATIENT, async () => {
  const box = withSource();
  symlinkSync(join(REPOSITORY, 'node_modules'), box.path('source', 'node_modules'));
  npm(box.path('source'), 'run', 'mcpb');
  const mcpbPath = box.path('source', `${name}-${version}.mcpb`);
  const extensionPath = box.path('Extensions', 'Project Index');
  expect(await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true })).toBe(true);
  expect(validateManifest(extensionPath)).toBe(true);
  expect(existsSync(join(extensionPath, 'dist/THIRD-PARTY-LICENSES.txt'))).toBe(true);
  const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  expect(manifest.version).toBe(version);
  const launchWith = (folders) =>
    getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig: { folders }, pathSeparator: '/' });
  expect(await launchWith([])).toBeUndefined();
  await expectWorkingServer(box, await launchWith(FIXTURES));
});
