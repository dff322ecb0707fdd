import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

function npmRun(box, ...args) {
  const options = { cwd: box.dir, env: box.env, encoding: 'utf8', shell: process.platform === 'win32' };
  return spawnSync('npm', ['--prefix', REPOSITORY, 'run', '--silent', ...args], options);
}

test('npm run build-index takes paths from where it was typed', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/hr/b.md': 'b' });
  expect(npmRun(box, 'build-index', '--', 'p', '--exclude=hr/**').status).toBe(0);
  expect(box.served()).toEqual(['p/a.md']);
});

test.each([
  [['--exclude=hr/**'], 'npm run build-index -- p --exclude="hr/**"'],
  [['--exclude', 'hr/**'], 'npm run build-index -- p --exclude="hr/**"'],
  [['--dry-run'], 'npm run build-index -- p --dry-run'],
  [['--untracked'], 'npm run build-index -- p --untracked'],
])('a flag that npm kept (%s) is an error showing the command with --', (flags, command) => {
  const box = sandbox({ 'p/a.md': 'a', 'p/hr/b.md': 'b' });
  expect(npmRun(box, 'build-index', 'p', ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(command),
  });
  expect(existsSync(box.path('index.json'))).toBe(false);
});

test('the demo indexes a folder, asks the stdio server and prints the answer', () => {
  const box = sandbox({ 'notes/a.md': 'The boiler is serviced in May.' });
  expect(npmRun(box, 'demo').stdout).toContain('請求書は毎月25日に発行');
  expect(npmRun(box, 'demo', '--', 'notes', 'when is the boiler serviced').stdout).toContain(
    '1: The boiler is serviced in May.',
  );
});
