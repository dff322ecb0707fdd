import { expect, test } from 'vitest';
import { eventually, startServer } from '../freshness/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory, RELEASES } from './support.ts';

test('a watching server follows a ref that moves, a new tag, a fetch, and refs that go', async () => {
  const box = importHistory(sandbox(), 'plug', RELEASES);
  box.git('.', 'clone', '-q', '--bare', 'plug', 'bare.git');
  box.git('.', 'clone', '-q', 'plug', 'fork');
  box.config({ bare: { root: 'bare.git', ref: 'release/1', history: 9 }, fork: { root: 'fork', versions: ['v*'] } });
  const server = startServer(box, ['--watch', '--config', 'project-index.config.json']);
  await eventually(() => server.read('bare/lib/fee.ex')).toMatch(/5\.99$/);

  box.git('bare.git', 'update-ref', 'refs/heads/release/1', 'v1.1');
  await eventually(() => server.read('bare/lib/fee.ex')).toMatch(/8\.99$/);
  expect(await server.read('bare@history')).toContain('Raise the fee');

  box.git('fork', 'tag', 'v2.0');
  await eventually(() => server.read('fork@v2.0/README.md')).toMatch(/A fee applies\.$/);
  box.write({ 'plug/later.md': 'later' }).commit('plug').git('fork', 'fetch', '-q');
  await eventually(() => server.read('')).toContain('on main, 1 behind origin/main');

  const indexed = () => [...box.served(), ...box.manifest().hiddenProjects.map(({ name }) => name)].join();
  box.git('fork', 'tag', '-d', 'v1.0', 'v1.1', 'v2.0');
  box.git('bare.git', 'branch', '-D', 'release/1');
  await eventually(async () => indexed()).not.toMatch(/fork@|bare/);
});
