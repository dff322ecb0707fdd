// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Maven and Gradle write properties so
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';

const json = (value) => JSON.stringify(value, null, 2);
const COMMIT = '0123456789abcdef0123456789abcdef01234567';
const locked = (name, version, rest = '') => `[[package]]\nname = "${name}"\nversion = "${version}"\n${rest}\n`;
const needs = json({ dependencies: { left: '^1.0.0', old: 'npm:@x/right@^2', tool: 'github:x/tool' } });
const NPM_LINES = ['left 1.4.0', '@x/right 2.1.0 (as old)', 'tool 0123456789ab (git)'];

/** For each folder: its files, and the lines of its list without their places. */
const CASES = {
  npm: [
    {
      'package.json': needs,
      'web/package.json': json({ devDependencies: { left: '^0.9.0', old: '*' } }),
      'apart/package.json': json({ dependencies: { left: '^1.0.0', exact: '1.0.0' } }),
      'package-lock.json': json({
        packages: {
          '': {},
          'node_modules/left': { version: '1.4.0' },
          'node_modules/old': { name: '@x/right', version: '2.1.0' },
          'node_modules/tool': { version: '9.0.0', resolved: `git+ssh://git@example.com/x/tool.git#${COMMIT}` },
          web: {},
          'web/node_modules/left': { version: '0.9.1' },
        },
      }),
    },
    [...NPM_LINES, 'left ^1.0.0 (unresolved)', 'exact 1.0.0', 'left 0.9.1 (dev)', '@x/right 2.1.0 (as old, dev)'],
  ],
  npm1: [
    {
      'package.json': needs,
      'package-lock.json': json({
        dependencies: {
          left: { version: '1.4.0' },
          old: { version: 'npm:@x/right@2.1.0' },
          tool: { version: `github:x/tool#${COMMIT}` },
        },
      }),
    },
    NPM_LINES,
  ],
  yarn1: [
    {
      'package.json': `\uFEFF${needs}`,
      'yarn.lock':
        `# yarn lockfile v1\n\nleft@^0.1.0:\n  version "0.1.0"\n\nleft@^1.0.0, left@^1.2.0:\n  version "1.4.0"\n\n"old@npm:@x/right@^2":\n  version "2.1.0"\n\n"tool@github:x/tool":\n  version "9.0.0"\n  resolved "https://codeload.github.com/x/tool/tar.gz/${COMMIT}"\n`.replaceAll(
          '\n',
          '\r\n',
        ),
    },
    NPM_LINES,
  ],
  yarn4: [
    {
      'package.json': needs,
      'yarn.lock': `__metadata:\n  version: 8\n\n"left@npm:^1.0.0, left@npm:^1.2.0":\n  version: 1.4.0\n  resolution: "left@npm:1.4.0"\n\n"old@npm:@x/right@^2":\n  version: 2.1.0\n  resolution: "@x/right@npm:2.1.0"\n\n"tool@github:x/tool":\n  version: 9.0.0\n  resolution: "tool@https://example.com/x/tool.git#commit=${COMMIT}"\n`,
    },
    NPM_LINES,
  ],
  pnpm9: [
    {
      'package.json': needs,
      'pnpm-lock.yaml': `lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      left:\n        specifier: ^1.0.0\n        version: 1.4.0(peer@2.0.0)\n      old:\n        version: '@x/right@2.1.0'\n      tool:\n        version: https://codeload.github.com/x/tool/tar.gz/${COMMIT}\n`,
    },
    NPM_LINES,
  ],
  pnpm5: [
    {
      'package.json': needs,
      'pnpm-lock.yaml': `lockfileVersion: 5.4\ndependencies:\n  left: 1.4.0_peer@2.0.0\n  old: /@x/right/2.1.0\n  tool: github.com/x/tool/${COMMIT}\n`,
    },
    NPM_LINES,
  ],
  gradle: [
    {
      'gradle.properties': 'guavaVersion=33.0-jre\n',
      'gradle/libs.versions.toml':
        '[versions]\nok = "4.12.0"\n[libraries]\nok-http = { module = "x:okhttp", version.ref = "ok" }\nio = "x:okio:3.0"\n[bundles]\nall = ["io"]\n',
      'build.gradle': "ext { logVersion = '2.0.9' }\n",
      'app/build.gradle.kts': `dependencies {
        implementation("x:guava:$guavaVersion")
        // implementation("x:gone:1.0")
        api(libs.ok.http)
        testImplementation(libs.bundles.all)
        implementation(group = "x", name = "log", version = logVersion)
        implementation("x:moving:1.+")
        implementation("x:unknown:\${elsewhere}")
        implementation(project(":core"))
      }`,
      'job/build.gradle': "dependencies {\n  implementation 'x:moving:1.+',\n    'x:second:2.0'\n}",
      'job/gradle.lockfile': 'x:moving:1.7=runtimeClasspath\n',
    },
    [
      'x:guava 33.0-jre',
      'x:okhttp 4.12.0',
      'x:okio 3.0 (testImplementation)',
      'x:log 2.0.9',
      'x:moving 1.+ (unresolved)',
      'x:unknown ${elsewhere} (unresolved)',
      ':core (local)',
      'x:moving 1.7',
      'x:second 2.0',
    ],
  ],
  go: [
    {
      'go.mod':
        'module x.test/app\nrequire x.test/a v1.0.0\nrequire (\n\tx.test/b v1.1.0\n\tx.test/c v1.2.0\n\tx.test/d v1.0.0 // indirect\n)\nreplace x.test/b => x.test/fork v1.1.1\nreplace (\n\tx.test/c => ../c\n\tx.test/a v0.9.0 => ../a\n)\n',
    },
    ['x.test/a v1.0.0', 'x.test/fork v1.1.1 (as x.test/b)', 'x.test/c ../c (local)'],
  ],
  composer: [
    {
      'composer.json': json({ require: { php: '^8', 'x/Log': '^3' }, 'require-dev': { 'x/tool': 'dev-main' } }),
      'composer.lock': json({
        packages: [{ name: 'x/log', version: 'v3.5.0' }],
        'packages-dev': [{ name: 'x/tool', version: 'dev-main', source: { reference: COMMIT } }],
      }),
    },
    ['x/log v3.5.0', 'x/tool 0123456789ab (dev, git)'],
  ],
  python: [
    {
      'pyproject.toml':
        '[project]\nname = "app"\ndependencies = ["Typing_Extensions>=4", "numpy"]\n[dependency-groups]\ndev = ["ruff[x]; os_name == \'nt\'"]\n',
      'uv.lock':
        locked('numpy', '1.26.4') +
        locked('numpy', '2.1.0') +
        locked('ruff', '0.6.0') +
        locked('typing-extensions', '4.12.2'),
      'old/pyproject.toml': '[tool.poetry.dependencies]\npython = "^3.9"\nclick = "^8"\n',
      'old/poetry.lock': locked('click', '8.1.7'),
      'requirements.txt':
        '-r base.txt\nflask==3.0.0 \\\n    --hash=sha256:00\n    # via -r requirements.in\njinja2==3.1.0\n    # via flask\nsix==1.*  # any\n-e git+https://example.com/x/y.git@v1.2.0#egg=y\n',
    },
    [
      'typing-extensions 4.12.2',
      'numpy 1.26.4 or 2.1.0 (unresolved)',
      'ruff 0.6.0 (dev)',
      'click 8.1.7',
      'flask 3.0.0',
      'six ==1.* (unresolved)',
      'y v1.2.0 (git)',
    ],
  ],
  cargo: [
    {
      'Cargo.toml': '[workspace.dependencies]\nserde = "1"\n',
      'app/Cargo.toml':
        '[package]\nname = "app"\n[dependencies]\nserde.workspace = true\nrand = "0.8"\nrand7 = { package = "rand", version = "0.7" }\n',
      'apart/Cargo.toml': '[package]\nname = "apart"\n[dependencies]\nserde = "1.0.1"\n',
      'Cargo.lock':
        locked('app', '0.1.0', 'dependencies = ["rand 0.7.3", "rand 0.8.5", "serde"]') +
        [
          ['rand', '0.7.3'],
          ['rand', '0.8.5'],
          ['serde', '1.0.200'],
        ]
          .map((crate) => locked(...crate, 'source = "registry+x"'))
          .join(''),
    },
    ['serde 1.0.1 (unresolved)', 'serde 1.0.200', 'rand 0.8.5', 'rand 0.7.3 (as rand7)'],
  ],
  nuget: [
    {
      'Directory.Build.props':
        '<Project><PropertyGroup><Log>3.1.1</Log><Os>1.0</Os><Os Condition="x">2.0</Os></PropertyGroup></Project>',
      'Directory.Packages.props':
        '<Project><ItemGroup><PackageVersion Include="serilog" Version="$(Log)"/></ItemGroup></Project>',
      'A/A.csproj':
        '<Project><ItemGroup><PackageReference Include="Serilog"/><PackageReference Include="Native" Version="$(Os)"/><PackageReference Include="Json"><Version>13.*</Version></PackageReference></ItemGroup></Project>',
      'A/packages.lock.json': json({ dependencies: { 'net8.0': { Json: { resolved: '13.0.3' } } } }),
      'B/packages.config': '<packages><package id="NLog" version="4.7.0"/></packages>',
    },
    ['Serilog 3.1.1', 'Native $(Os) (unresolved)', 'Json 13.0.3', 'NLog 4.7.0'],
  ],
  bundler: [
    {
      Gemfile: "gem 'nokogiri', '~> 1.15'\n# gem 'gone'\ngem 'tool', git: 'x'\ngem 'new', '>= 1', '< 3'\n",
      'Gemfile.lock': `GIT\n  revision: ${COMMIT}\n  specs:\n    tool (0.1.0)\n\nGEM\n  specs:\n    nokogiri (1.15.4-x86_64-linux)\n      racc (~> 1.4)\n    racc (1.7.1)\n\nDEPENDENCIES\n  nokogiri (~> 1.15)\n  tool!\n`,
    },
    ['nokogiri 1.15.4', 'tool 0123456789ab (git)', 'new >= 1, < 3 (unresolved)'],
  ],
  mix: [
    {
      'mix.exs':
        'defp deps do\n  [{:jason, "~> 1.0"},\n   {:doc, "~> 0.3",\n    only: :dev}, {:core, in_umbrella: true}]\nend\n',
      'mix.lock': '%{\n  "jason": {:hex, :jason, "1.4.1", "00", [:mix], [], "hexpm"},\n}\n',
    },
    ['jason 1.4.1', 'doc ~> 0.3 (dev, unresolved)', 'core umbrella (local)'],
  ],
  odd: [
    {
      'package.json': json({
        dependencies: { hush: '1.0.0-classified', number: 5, 'line\nbreak': '1.0.0' },
        devDependencies: [],
      }),
      'private/package.json': json({ dependencies: { excluded: '1.0.0' } }),
      'vendor/x/composer.json': json({ require: { 'x/copied': '1.0.0' } }),
      'examples/package.json': json({ dependencies: { sample: '1.0.0' } }),
    },
    ['hush 1.0.0-[MASKED] (unresolved)', 'number (unresolved)', 'line␊break 1.0.0'],
  ],
};

const BROKEN = {
  'package.json': '{ "name": ',
  'pom.xml': '<project><dependencies></project>',
  'Cargo.toml': '[package',
  'go.mod': 'module x\nrequire (\n',
  Gemfile: "<<<<<<< HEAD\ngem 'a'\n",
  'App.csproj': '',
};

const box = new Sandbox();
let server;
afterAll(() => box.dispose());
beforeAll(async () => {
  for (const [folder, [files]] of Object.entries(CASES)) {
    for (const [path, text] of Object.entries(files)) box.write({ [`all/${folder}/${path}`]: text });
  }
  for (const [at, [path, text]] of Object.entries(BROKEN).entries()) {
    box.write({ [`broken${at}/${path}`]: text, [`broken${at}/requirements.txt`]: 'six==1.16.0\n' });
  }
  const broken = Object.keys(BROKEN).map((_, at) => [`broken${at}`, { root: `broken${at}` }]);
  box
    .config({ all: { root: 'all', exclude: ['odd/private'], mask: ['classified'] }, ...Object.fromEntries(broken) })
    .build();
  server = await box.connect();
});

const list = (path) => server.read(path, { section: ':dependencies' });

test.each(Object.keys(CASES))('%s gives the versions in force, and the lines that state them', async (folder) => {
  const entries = (await list(`all/${folder}`))
    .split('\n')
    .filter((line) => line.startsWith('  '))
    .map((line) => line.trim().split('  '));
  expect(entries.map(([words]) => words)).toEqual(CASES[folder][1]);
  for (const [words, place] of entries.filter(([words]) => !/␊/.test(words))) {
    const [path, line] = place.split(':');
    const stated = (await server.read(`${path}:${line}-${line}`)).split('\n')[1];
    const [name, version] = words.split(' ');
    const alias = /\(as (\w+)/.exec(words)?.[1];
    expect(
      [name, version, alias].some((word) => word && stated.includes(word)),
      `${words}: ${stated}`,
    ).toBe(true);
  }
});

test('a broken manifest is named, and the others still answer', async () => {
  for (const [at, path] of Object.keys(BROKEN).entries()) {
    const reply = await list(`broken${at}`);
    expect(reply).toContain('  six 1.16.0  ');
    expect(reply).toContain(`[incomplete: could not read broken${at}/${path} (`);
  }
});

test('examples are listed only when they are asked for', async () => {
  expect(await list('all/odd')).toContain('[Left out, as examples or fixtures: all/odd/examples/package.json.');
  expect(await list('all/odd/examples')).toContain('  sample 1.0.0  ');
});

test('usages finds a package in any spelling that its registry takes, and in a lock file alone', async () => {
  const depends = async (query) => /\[depends: (.*)\]/.exec(await server.search(query, { mode: 'usages' }))?.[1];
  expect(await depends('Typing.Extensions')).toBe('all 4.12.2; on typing-extensions');
  expect(await depends('racc')).toBe('all 1.7.1 (indirect)');
  expect(await depends('x:okhttp')).toBe('all 4.12.0');
  expect(await depends('okhttp')).toBe('all 4.12.0; on x:okhttp');
  for (const query of ['excluded', 'x/copied', 'version', 'classified']) expect(await depends(query)).toBeUndefined();
});
