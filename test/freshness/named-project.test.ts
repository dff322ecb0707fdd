import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test("a path with a project's name and an @ is told of that project's staleness, and of no other's", () => {
  const box = sandbox({ 'app/a.md': 'walrus\n', 'lib/b.md': 'narwhal\n' }).build('app', 'lib', '--installed');
  box.write({ 'lib/b.md': 'narwhal edited\n' });
  for (const label of ['deps', 'v1/b.md', 'history']) {
    const [app, lib] = ['app', 'lib'].map((name) => box.run('read', `${name}@${label}`));
    expect(app.stdout + app.stderr, label).not.toContain('[stale: ');
    expect(lib.stdout + lib.stderr, label).toContain('[stale: ');
  }
});
