import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, leftovers, lockOwner, servedGeneration, writeGeneration } from '../support/generations.ts';
import { type Sandbox, start, until } from '../support/processes.ts';

/** Builds generation 0, and returns how many milliseconds that took from its lock to its end. */
export async function firstBuild(box: Sandbox, kib: number): Promise<number> {
  const { child, done } = start(writeGeneration(box, 0, kib), ['build', 'p']);
  await until(() => isLocked(box) || child.exitCode !== null);
  const started = performance.now();
  assert.equal((await done).status, 0);
  return performance.now() - started;
}

function hasUnusedShard(box: Sandbox): boolean {
  return leftovers(box).some((name) => name.endsWith('.shard'));
}

/** Milliseconds after a build takes the lock, or as soon as it starts to write a shard. */
export type Moment = number | 'writing';

/** Kills a build, and checks the index then and after the next build. */
export async function killAndMend(box: Sandbox, generation: number, kib: number, moment: Moment) {
  const victim = start(writeGeneration(box, generation, kib), ['build']);
  await until(() => isLocked(box) || victim.child.exitCode !== null);
  await (moment === 'writing' ? until(() => hasUnusedShard(box) || victim.child.exitCode !== null) : sleep(moment));
  victim.child.kill('SIGKILL');
  const wasKilled = (await victim.done).status !== 0;
  const killedAt = performance.now();
  const leftShards = hasUnusedShard(box);
  const served = servedGeneration(box);
  assert.ok(served === generation || served === generation - 1, `generation ${served} is served`);

  const deadOwner = lockOwner(box);
  const mender = start(box, ['build']);
  await until(() => lockOwner(box) !== deadOwner || mender.child.exitCode !== null);
  const lockedOutMs = performance.now() - killedAt;
  const { status, stderr } = await mender.done;
  assert.equal(status, 0, stderr);
  assert.equal(servedGeneration(box), generation);
  assert.deepEqual(leftovers(box), []);
  return { wasKilled, hadPublished: served === generation, leftShards, lockedOutMs };
}
