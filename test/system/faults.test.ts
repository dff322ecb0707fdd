// Needs root on Linux: each test mounts a small disk that only its own processes see.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { generationIn, writeGeneration } from '../support/generations.ts';
import { CLI, sandbox } from '../support/sandbox.ts';

async function smallDisk() {
  const box = sandbox();
  mkdirSync(box.path('disk'));
  const script = 'mount -t tmpfs -o size=1m tmpfs disk && echo mounted && exec cat';
  const holder = spawn('unshare', ['--mount', 'sh', '-c', script], {
    cwd: box.dir,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void holder.stdin.end());
  expect(String(await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]))).toBe('mounted\n');
  const inside = [`--target=${holder.pid}`, '--mount', '--wd'];
  const options = { env: box.env, encoding: 'utf8' };
  const shell = (command) => execFileSync('nsenter', [...inside, 'sh', '-c', command], options);
  const run = (...args) =>
    spawnSync('nsenter', [...inside, process.execPath, CLI, ...args, '--index', 'disk/index.json'], options);
  const served = () => generationIn(run('search', 'generation', '--mode', 'exact').stdout);
  const leaveFree = (kib) =>
    shell(`rm -f disk/filler; cat /dev/zero >disk/filler 2>/dev/null; truncate -s -${kib}K disk/filler`);
  return { box, shell, run, served, leaveFree };
}

test('wherever the disk fills up, the last index answers and the next build mends it', async () => {
  const { box, shell, run, served, leaveFree } = await smallDisk();
  writeGeneration(box, 1);
  expect(run('build', 'p').status).toBe(0);
  const files = shell('ls -AR disk/index.shards');
  const shardKib = Number.parseInt(shell('du -k disk/index.shards/*.shard'), 10);
  writeGeneration(box, 2);
  // A page at a time near the end: full at the lock, in the shard, at its checksums and at the manifest.
  for (const kib of [0, 4, 32, shardKib - 4, shardKib, shardKib + 4]) {
    leaveFree(kib);
    expect(run('build'), `${kib} KiB free`).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('the disk is full'),
    });
    expect(served()).toBe(1);
    expect(shell('ls -AR disk/index.shards')).toBe(files);
  }
  shell('rm disk/filler');
  expect(run('build').status).toBe(0);
  expect(served()).toBe(2);
});

test('a first build on a full disk leaves nothing behind', async () => {
  const { box, shell, run, leaveFree } = await smallDisk();
  writeGeneration(box, 1);
  for (const kib of [0, 4, 32]) {
    leaveFree(kib);
    expect(run('build', 'p').stderr).toContain('the disk is full');
    expect(shell('ls -A disk')).toBe('filler\n');
  }
});

test('an index on a read-only disk answers, and a build says why it cannot write', async () => {
  const { box, shell, run, served } = await smallDisk();
  writeGeneration(box, 1);
  run('build', 'p');
  writeGeneration(box, 2);
  shell('mount -o remount,ro disk');
  expect(run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('that disk is read-only') });
  expect(served()).toBe(1);
  shell('mount -o remount,rw disk');
  expect(run('build').status).toBe(0);
  expect(served()).toBe(2);
});

test.each(['out', 'out/index.shards'])('a build that may not write in %s says so', (folder) => {
  const box = writeGeneration(sandbox(), 1).build('p', '--index', 'out/index.json');
  // Without its capabilities, root is bound by modes as any owner is.
  const plainUser = ['--bounding-set=-all', '--inh-caps=-all', process.execPath, CLI];
  const run = (...args) =>
    spawnSync('setpriv', [...plainUser, ...args, '--index', 'out/index.json'], {
      cwd: box.dir,
      env: box.env,
      encoding: 'utf8',
    });
  const served = () => generationIn(run('search', 'generation', '--mode', 'exact').stdout);
  writeGeneration(box, 2);
  chmodSync(box.path(folder), 0o500);
  expect(run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('you may not write there') });
  expect(served()).toBe(1);
  chmodSync(box.path(folder), 0o700);
  expect(run('build').status).toBe(0);
  expect(served()).toBe(2);
});
