import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const WORKSPACE = {
  'package.json': {
    name: 'shop',
    workspaces: ['packages/*'],
    dependencies: { debug: '^4.3.0', ms: '^0.7.0', old: 'npm:ms@~2.0.0' },
  },
  'packages/web/package.json': { name: 'web', version: '1.0.0', devDependencies: { ms: '^1.0.0', debug: '^4.0.0' } },
};

test.each([2, 3])(
  'the versions are those that npm installs, with a lock file of format %i',
  { timeout: 300_000 },
  (format) => {
    const box = sandbox(
      Object.fromEntries(
        Object.entries(WORKSPACE).map(([path, json]) => [`shop/${path}`, JSON.stringify(json, null, 2)]),
      ),
    );
    // With the real home, where npm finds its registry and its cache.
    const npm = (...args) => execFileSync('npm', args, { cwd: box.path('shop'), encoding: 'utf8', stdio: 'pipe' });
    npm('install', '--ignore-scripts', '--no-audit', '--no-fund', `--lockfile-version=${format}`);
    const { debug, ms, old, web } = JSON.parse(npm('ls', '--json', '--all')).dependencies;
    box.build('shop');
    const lines = box.read('shop', '--section', ':dependencies').text.split('\n');
    expect(lines.map((line) => line.trim().split('  ')[0])).toEqual([
      'shop/package.json',
      `debug ${debug.version}`,
      `ms ${ms.version}`,
      `ms ${old.version} (as old)`,
      'shop/packages/web/package.json',
      `ms ${web.dependencies.ms.version} (dev)`,
      `debug ${web.dependencies.debug.version} (dev)`,
    ]);
    expect(box.ok('search', '--mode', 'usages', 'ms')).toContain(`${debug.dependencies.ms.version} (indirect)`);
  },
);
