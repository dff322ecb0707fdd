// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Maven writes properties so
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { message, send, startHttp, textOf } from '../http/support.ts';
import { Sandbox } from '../support/sandbox.ts';

const json = (value) => JSON.stringify(value, null, 2);
const element = (name, id, rest = '') => {
  const [artifact, version] = id.split(':');
  return `<${name}><groupId>x</groupId><artifactId>${artifact}</artifactId>${version ? `<version>${version}</version>` : ''}${rest}</${name}>\n`;
};
const dependencies = (...ids) =>
  `<dependencies>\n${ids.map((id) => element('dependency', id, /bom/.test(id) ? '<type>pom</type><scope>import</scope>' : '')).join('')}</dependencies>`;
const managed = (...ids) => `<dependencyManagement>${dependencies(...ids)}</dependencyManagement>`;
const SECTION = { section: ':dependencies' };

const box = new Sandbox();
let server;
afterAll(() => box.dispose());

function release(project, tags, files) {
  for (const [path, text] of Object.entries(files)) box.write({ [`${project}/${path}`]: text });
  box.commit(project);
  for (const tag of tags) box.git(project, 'tag', tag);
  return box.git(project, 'rev-parse', 'HEAD').trim();
}

beforeAll(async () => {
  const [first, , last] = [1, 2, 3].map((minor) =>
    release(
      'plug',
      minor < 3 ? [`v1.${minor}.0`, `sub/v0.${3 - minor}.0`, `ui@5.${minor}.0`, minor === 1 ? 'branchy' : 'other'] : [],
      {
        'package.json': json({ name: '@acme/plug', version: `1.${minor}.0` }),
        'ui/package.json': json({ name: '@acme/ui', version: `5.${minor}.0` }),
        'icons/package.json': json({ name: 'icons', version: `7.${minor}.0` }),
        'site/package.json': json({ name: 'zod', private: true }),
        'go.mod': 'module x.test/plug\n',
        'sub/go.mod': 'module x.test/plug/sub\n',
        'a.ts': `export const minor = ${minor};\n`,
      },
    ),
  );
  for (const version of [1, 2]) {
    release('base', version === 1 ? ['base-1'] : [], {
      'pom.xml': element(
        'project',
        `base:${version}`,
        `<properties>\n<json>2.${version}</json><log>1.${version}</log></properties>${managed('json:${json}', 'log:${log}', 'bom:${project.parent.version}')}${dependencies('inherited:4')}`,
      ),
      'bom/pom.xml': element('project', `bom:${version}`, managed(`db:3.${version}`, 'json:0.1')),
    });
  }
  const child = (parent, rest = '') =>
    element(
      'project',
      'app:9',
      `${element('parent', parent)}<properties><log>1.9</log></properties>${dependencies('json', 'log', 'db')}${rest}`,
    );
  const needs = (packages) => json({ dependencies: packages });
  const users = {
    shop: { 'package.json': needs({ '@acme/plug': '1.1.0', zod: '3.0.0' }) },
    admin: { 'package.json': needs({ '@acme/plug': '1.2.0', '@acme/ui': '5.1.0' }) },
    branchy: { 'package.json': needs({ '@acme/plug': '1.2.0' }) },
    early: { 'package.json': needs({ '@acme/plug': '1.1.5' }) },
    loose: { 'package.json': needs({ '@acme/plug': '^1.1.0' }) },
    iconic: { 'package.json': needs({ icons: '1.1.0' }) },
    pseudo: { 'go.mod': `module p\nrequire x.test/plug v0.0.0-20260101000000-${first.slice(0, 12)}\n` },
    untagged: { 'package.json': needs({ '@acme/plug': `github:acme/plug#${last}` }) },
    nested: { 'go.mod': 'module n\nrequire x.test/plug/sub v0.1.0\n' },
    java1: { 'pom.xml': child('base:1') },
    java2: { 'pom.xml': child('base:2') },
    java3: { 'pom.xml': child('base:3', managed('bom:1')) },
    circle: {
      'pom.xml': element(
        'project',
        'c:1',
        `${element('parent', 'c:1')}<properties><a>\${a}\${a}</a></properties>${dependencies('d:${a}')}`,
      ),
    },
  };
  for (const [name, files] of Object.entries(users))
    for (const [path, text] of Object.entries(files)) box.write({ [`${name}/${path}`]: text });
  const tagged = ['plug', 'base'].map((name) => [
    name,
    { root: name, versions: name === 'base' ? ['base-*'] : ['v*', 'sub/*', 'ui@*', 'branchy'] },
  ]);
  box.config(Object.fromEntries([...tagged, ...Object.keys(users).map((name) => [name, { root: name }])])).build();
  server = await box.connect();
});

const versionsIn = (reply) =>
  reply
    .split('\n')
    .filter((line) => line.startsWith('  '))
    .map((line) => line.trim().split('  ')[0]);

test('a list has the path that reads each indexed project at its version, and then the users', async () => {
  expect((await server.read('shop', SECTION)).split('\n')).toEqual([
    'shop:1-3 of 3  dependencies',
    'shop/package.json  npm',
    '  @acme/plug 1.1.0  shop/package.json:3  → plug@v1.1.0',
    '  zod 3.0.0  shop/package.json:4',
  ]);
  const users = await server.read('plug', SECTION);
  expect(users).toContain('  admin: @acme/ui 5.1.0  admin/package.json:4  → plug@ui@5.1.0/ui\n');
  expect(users).toContain('  early: @acme/plug 1.1.5  early/package.json:3  → plug (not served at that version)\n');
  expect(await server.read('shop')).toContain('\nUses: plug. ');
  expect(await server.read('base')).toContain('\nUsed by: java1, java2, java3. ');
  expect(await server.search('@acme/plug', { mode: 'usages' })).toContain(
    '[depends: admin 1.2.0, branchy 1.2.0, early 1.1.5, loose ^1.1.0 (unresolved), shop 1.1.0, untagged ',
  );
  expect(box.read('shop', '--section', ':dependencies').text).toContain('→ plug@v1.1.0');
});

test('plug@shop is the version that shop pins', async () => {
  const minors = { shop: 1, admin: 2, pseudo: 1, nested: 2, branchy: 1 };
  for (const [user, minor] of Object.entries(minors))
    expect(await server.read(`plug@${user}/a.ts`), user).toContain(`minor = ${minor}`);
  expect(await server.read('plug@admin/ui/package.json')).toContain('"5.1.0"');
  expect(await server.search('minor', { mode: 'exact', path: 'plug@shop' })).toMatch(
    /^plug@v1\.1\.0\/a\.ts[\s\S]*\[pinned: shop has @acme\/plug 1\.1\.0, at shop\/package\.json:3\]/,
  );
  for (const path of ['{plug@shop,plug@admin}', 'plug@{shop,admin}/a.ts'])
    expect(await server.search('minor', { mode: 'exact', path })).toMatch(/^(?=.*minor = 1;)(?=.*minor = 2;)/s);
  expect(await server.read('plug@shop:1-2')).toContain('[pinned: shop');
  expect(await server.read('plug@shop..admin/a.ts')).toContain('-export const minor = 1;\n+export const minor = 2;');
  expect(await server.read('plug@shop../a.ts')).toContain('+export const minor = 3;');
});

test('it never answers from another version', async () => {
  const refusal = (path) => server.refusal('read_file', { path });
  expect(await refusal('plug@early/a.ts')).toContain(
    'No served tag of plug is that version. The nearest are v1.1.0, v1.2.0.',
  );
  expect(await refusal('plug@loose/a.ts')).toContain('^1.1.0 (unresolved)');
  expect(await refusal('plug@iconic/icons')).toContain('No served tag of plug is that version.');
  expect(await refusal('plug@java1')).toContain('No served manifest of java1 names a package that plug is.');
});

test("Maven's parents and BOMs count only at the version that is named", async () => {
  const read = async (project) => versionsIn(await server.read(project, SECTION));
  expect(await read('java1')).toEqual(['x:base 1 (parent)', 'x:json 2.1', 'x:log 1.9', 'x:db 3.1', 'x:inherited 4']);
  expect(await read('java2')).toEqual(['x:base 2 (parent)', 'x:json 2.2', 'x:log 1.9', 'x:db 3.2', 'x:inherited 4']);
  expect(await read('java3')).toEqual([
    'x:base 3 (parent)',
    'x:bom 1 (import)',
    'x:json 0.1 (unresolved)',
    'x:log (unresolved)',
    'x:db 3.1 (unresolved)',
  ]);
  expect(await server.read('java3', SECTION)).toContain('because the index lacks x:base:3.');
  expect(await server.read('circle', SECTION)).toContain('(unresolved)');
  expect(await server.read('base@java1/pom.xml')).toContain('<json>2.1</json>');
  expect(await server.search('x:inherited', { mode: 'usages' })).toContain('[depends: base 4, java1 4, java2 4]');
});

test('a project that the caller may not see has no effect, even after another caller has seen it', async () => {
  const seen = ['plug', 'shop', 'java1'];
  const tokens = { ALL: 'a'.repeat(40), SOME: 'b'.repeat(40) };
  const config = JSON.parse(readFileSync(box.path('project-index.config.json'), 'utf8'));
  box.write({
    'http.json': json({
      ...config,
      http: {
        tokens: [
          { env: 'ALL', projects: Object.keys(config.projects) },
          { env: 'SOME', projects: seen },
        ],
      },
    }),
    'few.config.json': json({ projects: Object.fromEntries(seen.map((name) => [name, config.projects[name]])) }),
  });
  box.build('--config', 'few.config.json', '--index', 'few.json');
  const [few, limited] = await Promise.all([
    box.connect('--index', 'few.json'),
    box.connect(...seen.flatMap((name) => ['--project', name])),
  ]);
  const { url } = await startHttp(box, ['--config', 'http.json'], tokens);
  const calls = [
    ['read_file', { path: 'java1', ...SECTION }],
    ['read_file', { path: 'plug', ...SECTION }],
    ['read_file', { path: 'plug@admin/a.ts' }],
    ['search_files', { query: '@acme/plug', mode: 'usages' }],
    ['search_files', { query: 'x:inherited', mode: 'usages' }],
  ];
  // The advice differs with the way that a server is run.
  const withoutAdvice = (text) => text.replace(/ (The user|Whoever) .*/, '');
  for (const [name, given] of calls) {
    const ask = async (token) =>
      withoutAdvice(textOf(await send(url, message('tools/call', { name, arguments: given }, { token }))));
    const expected = withoutAdvice((await few.call(name, given)).text);
    expect(await ask(tokens.ALL)).not.toBe(expected);
    expect(await ask(tokens.SOME)).toBe(expected);
    expect(withoutAdvice((await limited.call(name, given)).text)).toBe(expected);
  }
  expect(await limited.read('plug')).toContain('\nUsed by: shop. ');
});

test('with the whole history, any tag or commit will do, and a parent is read at its tag', async () => {
  const { projects } = JSON.parse(readFileSync(box.path('project-index.config.json'), 'utf8'));
  const whole = Object.fromEntries(['plug', 'base'].map((name) => [name, { root: name, history: 'all' }]));
  box
    .write({ 'whole.config.json': json({ projects: { ...projects, ...whole } }) })
    .build('--config', 'whole.config.json', '--index', 'whole.json');
  const mounting = await box.connect('--index', 'whole.json');
  const minors = { shop: 1, admin: 2, pseudo: 1, nested: 2, branchy: 1, untagged: 3 };
  for (const [user, minor] of Object.entries(minors))
    expect(await mounting.read(`plug@${user}/a.ts`), user).toContain(`minor = ${minor}`);
  for (const path of ['{plug@shop,plug@admin}', 'plug@{shop,admin}/a.ts'])
    expect(await mounting.search('minor', { mode: 'exact', path })).toMatch(/^(?=.*minor = 1;)(?=.*minor = 2;)/s);
  expect(await mounting.read('plug@shop:1-2')).toContain('[pinned: shop');
  expect(await mounting.read('plug@shop..admin/a.ts')).toContain('-export const minor = 1;\n+export const minor = 2;');
  expect(await mounting.read('shop', SECTION)).toContain('→ plug@v1.1.0');
  expect(await mounting.read('java1', SECTION)).toBe(await server.read('java1', SECTION));
  expect(await mounting.search('x:json', { mode: 'usages' })).toContain(
    '[depends: java1 2.1, java2 2.2, java3 0.1 (unresolved)]',
  );
  for (const user of ['early', 'iconic'])
    expect(await mounting.refusal('read_file', { path: `plug@${user}` })).toContain('No served tag');
  expect(await server.refusal('read_file', { path: 'plug@untagged' })).toContain(
    'No served version of plug is at commit',
  );
});
