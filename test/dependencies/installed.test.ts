import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const json = (value) => JSON.stringify(value, null, 2);
const jar = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
const pom = (artifact, dependencies = []) =>
  `<project><groupId>com.acme</groupId><artifactId>${artifact}</artifactId><version>1.0</version><dependencies>\n${dependencies
    .map((each) => each.split(':'))
    .map(
      ([group, name, version]) =>
        `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>\n`,
    )
    .join('')}</dependencies></project>`;

function npmPackage(folder, name, version, files = { 'index.js': `export const version = '${name} ${version}';\n` }) {
  const all = { 'package.json': json({ name, version }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${folder}/${path}`, text]));
}

/** Its home has the caches, whatever this machine's settings are. */
function withOwnCaches(files) {
  const box = sandbox(files);
  for (const name of ['GOMODCACHE', 'GOPATH', 'CARGO_HOME', 'GRADLE_USER_HOME']) delete box.env[name];
  box.env.POETRY_CACHE_DIR = box.path('home/poetry');
  return box;
}

function link(box, path, target) {
  mkdirSync(dirname(box.path(path)), { recursive: true });
  symlinkSync(box.path(target), box.path(path), statSync(box.path(target)).isDirectory() ? 'junction' : 'file');
}

async function serve(box, ...flags) {
  const server = await box.connect(...flags);
  return { ...server, refused: (path, rest) => server.refusal('read_file', { path, ...rest }) };
}

test('npm packages are listed, read and searched at the version in force', async () => {
  const locked = { zod: '3.2.0', '@acme/ui': '1.0.0', old: '2.0.0', gone: '1.0.0', 'old/node_modules/zod': '2.9.0' };
  const box = sandbox({
    'shop/package.json': json({ dependencies: { zod: '^3', '@acme/ui': '^1', old: '^2', gone: '^1' } }),
    'shop/package-lock.json': json({
      lockfileVersion: 3,
      packages: {
        '': {},
        ...Object.fromEntries(Object.entries(locked).map(([path, version]) => [`node_modules/${path}`, { version }])),
      },
    }),
    ...npmPackage('shop/node_modules/zod', 'zod', '3.2.0', {
      'dist/parse.js': 'export function safeParse(input) {\n  return check(input);\n}\n',
      'dist/parse.d.ts': 'export declare function safeParse(input: unknown): boolean;\n',
      'test/parse.test.js': 'safeParse(1);\n',
      'dist/keys.js': "const password = 'hunter2-Xk39dLq0';\nconst order = 'ORD-123456';\n",
      '.npmrc': 'token',
      'node_modules/inner/index.js': 'safeParse',
    }),
    ...npmPackage('shop/node_modules/@acme/ui', '@acme/ui', '1.0.0'),
    ...npmPackage('shop/node_modules/old', 'old', '1.5.0'),
    ...npmPackage('shop/node_modules/old/node_modules/zod', 'zod', '2.9.0'),
    ...npmPackage('shop/node_modules/unnamed', 'unnamed', '1.0.0'),
  });
  box.config({ shop: { root: 'shop', installed: true, mask: ['ORD-\\d+'], allow: ['**/.npmrc'] } }).build();
  const before = readdirSync(box.dir, { recursive: true });
  const { read, search, refused, refusal, client } = await serve(box);

  expect(await read('shop')).toContain('shop@deps lists them');
  expect(await read(':help')).toContain('shop@deps');
  expect((await read('shop@deps')).split('\n').slice(1, 6)).toEqual([
    'shop@deps/zod  3.2.0',
    'shop@deps/@acme/ui  1.0.0',
    'shop@deps/old  1.5.0 (the project has 2.0.0)',
    'shop@deps/gone  1.0.0 (not installed)',
    'shop@deps/zod@2.9.0  2.9.0 (indirect)',
  ]);
  expect(await read('shop@deps/@acme')).toMatch(/^shop@deps\/@acme:1-1 of 1.*\nshop@deps\/@acme\/ui /);
  expect(await read('shop@deps/zod/dist/parse.js:2-2')).toBe(
    'shop@deps/zod/dist/parse.js:2-2 of 3  safeParse\n  return check(input);\n[installed: zod 3.2.0; also shop@deps/zod@2.9.0]',
  );
  expect(await read('shop@deps/zod@2.9.0/index.js')).toContain('zod 2.9.0');
  expect(await read('shop@deps/zod')).toContain('shop@deps/zod/dist/');
  expect(box.read('shop@deps/zod/**').text.split('\n')).toEqual(
    ['dist/keys.js', 'dist/parse.d.ts', 'dist/parse.js', 'package.json', 'test/parse.test.js'].map(
      (path) => `shop@deps/zod/${path}`,
    ),
  );
  expect(await read('shop@deps/zod/dist/keys.js')).not.toMatch(/hunter2|ORD-1/);
  const resource = await client.readResource({
    uri: `project-index:///${encodeURIComponent('shop@deps/@acme/ui/index.js')}`,
  });
  expect(resource.contents[0].text).toContain('@acme/ui 1.0.0');

  for (const mode of ['ranked', 'exact', 'regex', 'usages'])
    expect(await search('safeParse', { mode, path: 'shop@deps/zod' })).toContain('shop@deps/zod/dist/parse.js:');
  expect(box.ok('search', 'safeParse', '--path', 'shop@deps/zod/dist', '--explain')).not.toMatch(
    /generated|declarations/,
  );
  expect(await search('safeParse')).not.toContain('@deps');
  expect(await refusal('search_files', { query: 'a', path: 'shop@deps' })).toContain('as in shop@deps/zod');

  const other = /old 1\.5\.0, NOT the version in force: shop\/package-lock\.json:\d+ has 2\.0\.0/;
  expect(await read('shop@deps/old/index.js')).toMatch(other);
  expect(await refused('shop@deps/old/new.js')).toMatch(other);
  expect(await refused('shop@deps/old@2.0.1')).toContain('That version is not installed');
  expect(await refused('shop@deps/gone/index.js')).toContain('in the folder of shop: npm ci');
  expect(await refused('shop@deps/zod/dist/parse.js', { section: ':history' })).toContain('has no history');
  for (const path of ['unnamed/index.js', 'zod/../unnamed/index.js', '../package.json', 'zod/..', 'zod\\..\\unnamed'])
    expect(await refused(`shop@deps/${path}`)).toContain('No served manifest or lock file of shop names that');
  expect(readdirSync(box.dir, { recursive: true })).toEqual(before);

  box.write({ 'shop/node_modules/@acme/ui/index.js': 'patched\n', 'shop/package-lock.json': '{}' });
  expect(await read('shop@deps/@acme/ui/index.js')).toMatch(/\npatched\n.*may have changed since it was indexed/);
});

test('a link is followed only to a package within node_modules, and a name leads nowhere else', async () => {
  const hostile = ['../../outside', '..', '.pnpm', '@x/../../../outside', 'zod/lib', 'C:\\outside', '/etc', 'zod.'];
  const names = ['zod', 'berry', 'member', 'away', 'posing', 'part', ...hostile];
  const box = sandbox({
    'mono/apps/web/package.json': json({
      dependencies: {
        ...Object.fromEntries(names.map((name) => [name, '1.0.0'])),
        '../../../outside': 'npm:zod@1.0.0',
      },
    }),
    ...npmPackage('mono/node_modules/.pnpm/zod@1.0.0/node_modules/zod', 'zod', '1.0.0', { 'lib/a.js': 'inside\n' }),
    ...npmPackage('mono/node_modules/.store/berry-npm-1.0.0-0a1b/package', 'berry', '1.0.0'),
    ...npmPackage('mono/node_modules/private', 'private', '1.0.0', { 'index.js': 'CANARY' }),
    ...npmPackage('mono/node_modules/private/part', 'part', '1.0.0', { 'index.js': 'CANARY' }),
    ...npmPackage('mono/packages/member', 'member', '1.0.0', { 'index.js': 'CANARY' }),
    ...npmPackage('outside', 'away', '1.0.0', { 'index.js': 'CANARY' }),
    'linked/package.json': json({ dependencies: { away: '1.0.0' } }),
    ...npmPackage('elsewhere/node_modules/away', 'away', '1.0.0', { 'index.js': 'CANARY' }),
    'mono/.gitignore': 'node_modules\n',
  }).commit('mono');
  const zod = 'mono/node_modules/.pnpm/zod@1.0.0/node_modules/zod';
  link(box, 'mono/apps/web/node_modules/zod', zod);
  link(box, 'mono/node_modules/berry', 'mono/node_modules/.store/berry-npm-1.0.0-0a1b/package');
  link(box, 'mono/node_modules/member', 'mono/packages/member');
  link(box, 'mono/node_modules/away', 'outside');
  link(box, 'mono/node_modules/posing', 'mono/node_modules/private');
  link(box, 'mono/node_modules/part', 'mono/node_modules/private/part');
  link(box, `${zod}/out`, 'outside');
  if (process.platform !== 'win32') link(box, `${zod}/out.js`, 'outside/index.js');
  link(box, 'linked/node_modules', 'elsewhere/node_modules');
  box.build('web=mono/apps/web', 'linked', '--installed');
  const { read, call, refused } = await serve(box);

  expect(await read('web@deps/zod/**')).toMatch(/of 2\nweb@deps\/zod\/lib\/a\.js\nweb@deps\/zod\/package\.json\n/);
  expect(await read('web@deps/berry/index.js')).toContain('berry 1.0.0');
  for (const path of ['web@deps/member', 'web@deps/away', 'web@deps/part', 'linked@deps/away'])
    expect(await refused(`${path}/index.js`)).toContain('is a link to a folder outside');
  expect(await refused('web@deps/posing/index.js')).toContain('Another package is installed in the place');
  expect((await read('web@deps')).match(/not a valid name/g)).toHaveLength(hostile.length + 1);
  for (const name of [...names, '../../../outside', 'zod/out', 'zod/out.js']) {
    const { text } = await call('search_files', { query: 'CANAR', mode: 'exact', path: `web@deps/${name}` });
    expect(text).not.toContain('CANARY');
    expect(text).not.toContain(box.dir);
  }
});

test('packages come from vendor, virtual environments and the caches', async () => {
  const site = 'py/.venv/lib/python3.12/site-packages';
  const m2 = 'home/m2/com/acme';
  const bomb = Buffer.from(jar({ 'A.java': 'class A {}' }));
  bomb.writeUInt32LE(2 ** 30, bomb.indexOf('PK\x01\x02', 0, 'latin1') + 24);
  const liar = Buffer.from(jar({ 'A.java': 'CANARY '.repeat(1000), 'B.java': 'class B {}' }));
  liar.writeUInt32LE(10, liar.indexOf('PK\x01\x02', 0, 'latin1') + 24);
  const box = withOwnCaches({
    'php/composer.json': json({ require: { 'acme/log': '1.2.0', 'bundle/ruby': '1.0.0' } }),
    'php/vendor/bundle/ruby/3.3.0/gems/a-1.0/a.rb': 'CANARY',
    'php/vendor/composer/installed.json': json({ packages: [{ name: 'acme/log', version: 'v1.2.0' }] }),
    'php/vendor/acme/log/src/Log.php': '<?php class Log {}\n',
    'rb/Gemfile.lock': 'GEM\n  specs:\n    rack (3.0.1)\n\nDEPENDENCIES\n  rack\n',
    'rb/Gemfile': "gem 'rack'\n",
    'rb/vendor/bundle/ruby/3.3.0/gems/rack-3.0.1/lib/rack.rb': 'module Rack; end\n',
    'py/requirements.txt': 'PyYAML==6.0\nmine==1.0\nmissing==1.0\n',
    'py/.venv/pyvenv.cfg': '',
    [`${site}/pyyaml-6.0.dist-info/RECORD`]:
      'yaml/a.py,,\n"yaml/b,c.py",,\n../../../../secret.txt,,\nout/secret.txt,,\npyyaml-6.0.dist-info/direct_url.json,,\n',
    [`${site}/pyyaml-6.0.dist-info/direct_url.json`]: '{}',
    [`${site}/yaml/a.py`]: 'def load(): pass\n',
    [`${site}/yaml/b,c.py`]: 'pass\n',
    [`${site}/other/a.py`]: 'CANARY',
    [`${site}/mine-1.0.dist-info/direct_url.json`]: json({ dir_info: { editable: true } }),
    'py/secret.txt': 'CANARY',
    'poet/requirements.txt': 'six==1.16.0\n',
    'go/go.mod':
      'module a.test/app\nrequire (\n a.test/Big/kit v1.2.0\n a.test/v v1.0.0\n a.test/next v1.1.0\n a.test v1.0.0\n)\n',
    'go/vendor/modules.txt': '# a.test/v v1.0.0\na.test/v\n# a.test/v/sub v1.0.0\na.test/v/sub\n',
    'go/vendor/a.test/v/v.go': 'package v\n',
    'go/vendor/a.test/v/sub/sub.go': 'CANARY',
    'home/go/pkg/mod/a.test/!big/kit@v1.2.0/kit.go': 'package kit\n',
    'home/go/pkg/mod/a.test/next@v1.0.0/next.go': 'CANARY',
    'rs/Cargo.toml': '[package]\nname = "app"\n[dependencies]\nserde = "1"\n',
    'home/.cargo/registry/src/index-0a/serde-1.0.9/src/lib.rs': 'older\n',
    'home/.cargo/registry/src/index-0a/serde-1.0.10/src/lib.rs': 'newer\n',
    'java/pom.xml': pom('app', [
      ...['core', 'gradled', 'bare', 'broken', 'bomb', 'liar'].map((name) => `com.acme:${name}:1.0`),
      'com/acme:core:1.0',
      'com.acme:far:../core/1.0',
    ]),
    'home/.m2/settings.xml':
      '<settings><!-- <localRepository>/no</localRepository> --><localRepository>$\u007buser.home}/m2</localRepository></settings>',
    [`${m2}/core/1.0/core-1.0-sources.jar`]: jar({
      'com/acme/Core.java': 'class Core {\n  void run() {}\n}\n',
      '../Up.java': 'CANARY',
      'server.pem': 'CANARY',
    }),
    [`${m2}/bare/1.0/bare-1.0.jar`]: jar({}),
    [`${m2}/bare/0.9/bare-0.9-sources.jar`]: jar({ 'A.java': 'CANARY' }),
    [`${m2}/broken/1.0/broken-1.0-sources.jar`]: '<html>',
    [`${m2}/bomb/1.0/bomb-1.0-sources.jar`]: bomb,
    [`${m2}/liar/1.0/liar-1.0-sources.jar`]: liar,
    'home/.gradle/caches/modules-2/files-2.1/com.acme/gradled/1.0/0a1b/gradled-1.0-sources.jar': jar({
      'G.kt': 'class G',
    }),
  });
  const folder = process.platform === 'win32' ? box.path('poet').toLowerCase() : box.path('poet');
  const poetry = `home/poetry/virtualenvs/poet-${createHash('sha256').update(folder).digest('base64url').slice(0, 8)}-py3.12`;
  box.write({
    [`${poetry}/pyvenv.cfg`]: '',
    [`${poetry}/Lib/site-packages/six-1.16.0.dist-info/RECORD`]: 'six.py,,\r\n',
    [`${poetry}/Lib/site-packages/six.py`]: 'PY3 = True\n',
  });
  link(box, `${site}/out`, 'py');
  box.build('php', 'rb', 'py', 'poet', 'go', 'rs', 'java', '--installed');
  const { read, refused } = await serve(box);
  const files = async (path) =>
    (await read(`${path}/**`))
      .split('\n')
      .flatMap((line) => line.split(`${path}/`)[1] ?? [])
      .slice(1);

  expect(await read('php@deps/acme/log/src/Log.php')).toContain('class Log {}\n[installed: acme/log v1.2.0]');
  expect(await refused('php@deps/bundle/ruby')).toContain('composer install');
  expect(await files('rb@deps/rack')).toEqual(['lib/rack.rb']);
  expect(await files('py@deps/PyYAML')).toEqual(['yaml/a.py', 'yaml/b,c.py']);
  expect(await read('py@deps/pyyaml/yaml/a.py')).toContain('def load');
  expect(await refused('py@deps/mine')).toContain('is a link');
  expect(await refused('py@deps/missing')).toContain('pip install -r requirements.txt');
  expect(await files('poet@deps/six')).toEqual(['six.py']);

  expect(await files('go@deps/a.test/Big/kit')).toEqual(['kit.go']);
  expect(await files('go@deps/a.test/v')).toEqual(['v.go']);
  expect(await refused('go@deps/a.test/next/next.go')).toContain('go mod download');
  expect(await refused('go@deps/a.test/**')).toContain('a.test v1.0.0 is not installed');
  expect(await read('rs@deps/serde/src/lib.rs')).toMatch(
    /newer\n.*perhaps NOT the version in force.*also rs@deps\/serde@1\.0\.9/,
  );
  expect(await read('rs@deps/serde@1.0.9/src/lib.rs')).toContain('older');

  expect(await files('java@deps/com.acme:core')).toEqual(['com/acme/Core.java']);
  expect(await read('java@deps/gradled/G.kt')).toContain('java@deps/com.acme:gradled/G.kt:1-1 of 1');
  expect(await read('java@deps/com.acme:core/com/acme/Core.java', { section: 'run' })).toContain(':2-2 of 3');
  expect(await refused('java@deps/bare')).toContain('mvn dependency:get "-Dartifact=com.acme:bare:1.0:jar:sources"');
  expect(await refused('java@deps/bare@0.9/A.java')).toContain('That version is not installed');
  expect(await refused('java@deps/broken')).toContain('is damaged');
  expect(await refused('java@deps/bomb')).toContain('over the limits');
  expect(await files('java@deps/com.acme:liar')).toEqual(['B.java']);
  expect(await refused('java@deps/com/acme:core')).toContain('not a valid name');
  expect(await refused('java@deps/far')).toContain('has a source jar');
});

test('a package that is an indexed project has its rules, and is only for those who may see it', async () => {
  const published = {
    'index.js': 'code TICKET-1234\n',
    'dist/open.js': 'open\n',
    'dist/open.js.map': 'CANARY',
    'src/internal/a.ts': 'CANARY',
    'dist/esm/internal/a.js': 'CANARY',
    'dist/pricing.d.ts': 'CANARY',
  };
  const box = withOwnCaches({
    'lib/packages/kit/package.json': json({ name: '@acme/kit', private: true }),
    'manual/docs/a.md': 'Open\n',
    'core/pom.xml': pom('core'),
    'shop/package.json': json({
      dependencies: {
        '@acme/kit': '1.0.0',
        alias: 'npm:@acme/kit@1.0.0',
        manual: '1.0.0',
        a: '1.0.0',
        b: '1.0.0',
        c: '1.0.0',
      },
    }),
    'shop/pom.xml': pom('shop', ['com.acme:core:1.0']),
    'shop/hidden/package.json': json({ dependencies: { d: '1.0.0' } }),
    ...npmPackage('shop/node_modules/@acme/kit', '@acme/kit', '1.0.0', published),
    ...npmPackage('shop/node_modules/alias', '@acme/kit', '1.0.0', published),
    ...npmPackage('shop/node_modules/manual', 'manual', '1.0.0', { 'docs/a.md': 'Open\n', 'index.js': 'CANARY' }),
    ...Object.assign({}, ...[...'abcd'].map((name) => npmPackage(`shop/node_modules/${name}`, name, '1.0.0'))),
    'shop/node_modules/c/data.dump': 'CANARY',
    'home/.m2/repository/com/acme/core/1.0/core-1.0-sources.jar': jar({
      'acme/A.java': 'class A {}',
      'acme/keys/K.java': 'CANARY',
    }),
  });
  box.config({
    lib: { root: 'lib', exclude: ['packages/kit/src/internal', 'packages/kit/src/pricing.ts'], mask: ['TICKET-\\d+'] },
    manual: { root: 'manual', include: ['docs'] },
    core: { root: 'core', exclude: ['src/main/java/acme/keys'] },
    shop: { root: 'shop', installed: true, exclude: ['hidden', 'node_modules/a', '@deps/b', '*.dump'] },
  });
  expect(box.run('build').stderr).not.toMatch(/"(node_modules\/a|@deps\/b)" matches nothing/);
  const all = await serve(box);
  for (const name of ['@acme/kit', 'alias', 'manual', 'core', 'c'])
    expect(await all.search('CANARY', { mode: 'exact', path: `shop@deps/${name}` })).toMatch(/^\[No match/);
  expect(await all.read('shop@deps/alias/index.js')).toContain('code [MASKED]');
  for (const path of ['@acme/kit/dist/open.js', 'manual/docs/a.md', 'core/acme/A.java'])
    await all.read(`shop@deps/${path}`);
  for (const name of 'ab') expect(await all.refused(`shop@deps/${name}/index.js`)).toContain('is withheld');
  expect(await all.refused('shop@deps/d/index.js')).toContain('No served manifest');

  const limited = await serve(box, '--project', 'shop');
  for (const name of ['@acme/kit', 'alias', 'manual', 'core'])
    expect(await limited.refused(`shop@deps/${name}`)).toContain('is withheld');
  expect(await limited.read('shop@deps')).toContain('shop@deps/@acme/kit  1.0.0 (withheld)');
  expect(await limited.read('shop@deps/c/index.js')).toContain('c 1.0.0');
  expect(box.run('read', 'shop@deps/c/index.js', '--project', 'lib').stdout).not.toContain('c 1.0.0');
});

test('it is off by default, says what it exposes, and gives a URL or a bare repository nothing', async () => {
  const box = withOwnCaches({
    'app/go.mod': 'module a.test/app\nrequire a.test/kit v1.0.0\n',
    'home/go/pkg/mod/a.test/kit@v1.0.0/kit.go': 'package kit\n',
  }).commit('app');
  const path = 'app@deps/a.test/kit/kit.go';
  const refusal = (given) => {
    const { status, stdout, stderr } = box.run('read', given);
    expect(status).not.toBe(0);
    return stdout + stderr;
  };
  box.build('app');
  expect(refusal(path)).toMatch(/are not served\. The user can add them.*--project app --installed/);
  expect(box.ok('build', '--installed', '--dry-run')).toContain('exposes  as app@deps');
  expect(refusal(path)).toContain('are not served');
  box.build('--installed').build();
  expect(box.read(path).text).toBe('package kit');
  expect(box.ok('status')).toMatch(
    /installed: true\n {2}exposes {2}as app@deps[\s\S]*1 package readable: a\.test\/kit/,
  );
  expect(box.ok('status', path)).toContain('is served, with 1 file');
  expect(box.indexBytes().includes('package kit')).toBe(false);

  box.git('.', 'clone', '-q', '--bare', 'app', 'bare.git');
  box.build('bare=bare.git', `far=${pathToFileURL(box.path('bare.git'))}`, '--installed');
  for (const name of ['bare', 'far']) expect(refusal(path.replace('app', name))).toContain('Nothing is installed');
  expect(await (await serve(box, 'app', '--installed')).read(path)).toContain('package kit');
  expect(await (await serve(box, 'app')).refused(path)).toContain('can add --installed to this server');
  await Promise.all(box.clients.splice(0).map((client) => client.close()));

  renameSync(box.path('app'), box.path('moved'));
  expect(refusal(path)).toContain('out of reach');
  renameSync(box.path('moved'), box.path('app'));
  box.build('--no-installed');
  expect(refusal(path)).toContain('are not served');
});
