/** Runs the watcher in a loaded process. The watcher ends by killing its process, which here closes what it holds. */
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { workersInUse } from './warm-children.mjs';

const real = { setTimeout, watch: fs.watch, on: process.on.bind(process), kill: process.kill.bind(process) };
/** The events of `process` that come from the watcher's server, or that the watcher ignores. */
const OWN_EVENTS = ['message', 'disconnect', 'SIGINT', 'SIGTERM'];

/** Returns a function that gives the watcher an event from its server. */
export function hostWatcher(load) {
  const events = new EventEmitter();
  const held = [];
  let isKilled = false;
  const hold = (handle) => {
    if (isKilled) handle.close();
    else held.push(handle);
    return handle;
  };
  globalThis.setTimeout = (...args) => hold(real.setTimeout(...args));
  fs.watch = (...args) => hold(real.watch(...args));
  syncBuiltinESMExports();
  process.on = (event, listener) => {
    if (!OWN_EVENTS.includes(event)) return real.on(event, listener);
    events.on(event, listener);
    return process;
  };
  process.kill = (pid, signal) => {
    if (pid !== process.pid) return real.kill(pid, signal);
    isKilled = true;
    for (const handle of held) handle.close();
    for (const worker of workersInUse) worker.terminate();
    return true;
  };
  const loaded = load();
  return (event) => loaded.then(() => events.emit(...event));
}
