import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';

test('a build draws a progress bar on a terminal', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/b.md': 'b' });
  const command = `stty cols 100; "${process.execPath}" "${CLI}" build p`;
  const { status, stdout } = spawnSync('script', ['-qec', command, '/dev/null'], {
    cwd: box.dir,
    env: box.env,
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/indexing \[.*\] \d\/2 files.*indexed +2 files/s);
});
