/** The process that `Keeper` starts. It lives for as long as the server is connected to it. */
import { Follower } from './follower.ts';
import type { KeeperRequest } from './keeper-messages.ts';

/** Time for a build to let go of its lock. */
const GRACE_MS = 1000;

/** A plain exit would join our threads and the watcher library's, which may be waiting for a disk. */
const end = (): boolean => process.kill(process.pid, 'SIGKILL');
const stop = new AbortController();
process.on('disconnect', () => {
  stop.abort();
  setTimeout(end, GRACE_MS);
});
// These reach the whole process group, and the server may still need us for the calls that it finishes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

const follower = new Follower(JSON.parse(process.argv[2]), stop.signal, (state) => {
  if (process.connected) process.send?.(state, undefined, undefined, () => {});
});
process.on('message', (request: KeeperRequest) => follower.take(request));
if (process.connected) await follower.run();
end();
