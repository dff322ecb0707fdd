/**
 * The process that `Watcher` starts: runs the projects' checks on a timer, and answers the server's questions. It lives
 * for as long as the server is connected to it.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../collections.ts';
import { PathProblem } from '../problem.ts';
import type { SourceState, WatchReport } from '../tools/project-states.ts';
import { TIMEOUT_MS } from './disk.ts';
import { Updater } from './updater.ts';
import type { WatchedProject } from './watched-project.ts';
import type { StateQuestion, WatcherMessage } from './watcher.ts';

/** Probes are spaced by how many files they read. Past `mostPerCall` files, a call does not wait for one. */
const PROBE = { leastMs: 1000, msPerFile: 25, mostPerCall: 500 };
/** Each check may run git, so they start a few at a time. */
const CHECKS = { perTick: 8, pauseMs: 100 };
/** A tick that comes this late, besides the time that this process was busy, means that the machine has slept. */
const SLEPT_MS = 5000;
/** A build that reads from a root that has hung holds the lock until its process ends. */
const STUCK_MS = 10_000;

/** A plain exit would wait for threads that may be stuck on a disk. */
const end = (): boolean => process.kill(process.pid, 'SIGKILL');
const updater = new Updater(JSON.parse(process.argv[2]), wake);
const busyMs = (): number => performance.eventLoopUtilization().active;
let timer: { id: NodeJS.Timeout; at: number; busyBefore: number } | undefined;
let probeAt = 0;

function wake(inMs: number): void {
  const at = Date.now() + inMs;
  if (timer && timer.at <= at) return;
  clearTimeout(timer?.id);
  timer = { id: setTimeout(tick, inMs + 1), at, busyBefore: busyMs() };
}

function tick(): void {
  const now = Date.now();
  const hasSlept = timer !== undefined && Math.abs(now - timer.at) - (busyMs() - timer.busyBefore) > SLEPT_MS;
  timer = undefined;
  wake(PROBE.leastMs);
  updater.reload();
  const projects = [...updater.projects.values()];
  if (hasSlept) for (const project of projects) project.notice();
  if (hasSlept || now >= probeAt) {
    probeAt = now + Math.max(PROBE.leastMs, PROBE.msPerFile * sum(projects.map(({ probed }) => probed.size)));
    for (const project of projects) void project.probe();
  }
  const allFiles = (): number => sum(projects.map(({ fileCount }) => fileCount));
  let started = 0;
  for (const project of projects) if (started < CHECKS.perTick && project.tick(allFiles)) started++;
  if (started === CHECKS.perTick) wake(CHECKS.pauseMs);
  if (updater.build?.projects.some(({ hungMs }) => hungMs > STUCK_MS)) end();
}

/** Looks at what is quick to look at, and waits a little for the updates of the caller's projects. */
async function answer({ visible, waitMs, isIndexMissing }: StateQuestion): Promise<WatchReport> {
  const asked = Date.now();
  const isVisible = (name: string): boolean => visible?.includes(name) ?? true;
  updater.reload();
  const projects = (): WatchedProject[] => [...updater.projects.values()].filter(({ spec }) => isVisible(spec.name));
  for (const project of projects()) if (isIndexMissing && project.behindSince === undefined) project.notice();
  const answering = projects().filter(({ hungMs }) => hungMs < TIMEOUT_MS);
  if (sum(answering.map(({ probed }) => probed.size)) <= PROBE.mostPerCall) {
    await Promise.race([Promise.all(answering.map((project) => project.probe())), sleep(TIMEOUT_MS + 50)]);
  }
  // The index may still have a project that the rules have dropped.
  const dropped = (): string[] => {
    const wanted = new Set(updater.rules?.specs.map(({ name }) => name));
    return (
      updater.rules?.previous.projects.map(({ name }) => name).filter((name) => !wanted.has(name) && isVisible(name)) ??
      []
    );
  };
  // The wait is counted from the change, so that a long update holds up only the first calls.
  const isAwaited = (since?: number): boolean =>
    since !== undefined && Date.now() < Math.min(asked, isIndexMissing ? asked : since) + waitMs;
  const isPending = (): boolean =>
    projects().some(({ behindSince, hungMs }) => hungMs < TIMEOUT_MS && isAwaited(behindSince)) ||
    (dropped().length > 0 && isAwaited(updater.rules?.readAt));
  while (isPending()) await sleep(5).then(() => updater.reload());

  const { rules, failure, build } = updater;
  const states: [string, SourceState][] = [
    ...projects().map(({ spec, state }): [string, SourceState] => [spec.name, state]),
    ...dropped().map((name): [string, SourceState] => [name, failure ? 'failed' : 'updating']),
  ];
  return {
    all: rules ? undefined : 'failed',
    states: states.filter(([, state]) => state !== 'current'),
    ...(!visible && {
      progress: build?.progress,
      cause: failure instanceof PathProblem ? failure.withoutPath : undefined,
    }),
  };
}

process.on('message', async (message: WatcherMessage) => {
  if (message.kind === 'question')
    return void process.send?.({ id: message.id, report: await answer(message) }, () => {});
  updater.isDamaged ||= message.kind === 'damaged';
  for (const [name, project] of updater.projects) {
    if (message.kind === 'damaged' || (message.project === name && !project.behindSince)) project.notice();
  }
});
process.on('disconnect', async () => {
  // Gives a build a moment to let go of its lock.
  updater.stop.abort();
  updater.build?.abort.abort();
  for (const until = Date.now() + TIMEOUT_MS; updater.build && Date.now() < until; ) await sleep(5);
  end();
});
// These reach the whole process group, and the server may still need us for the calls that it finishes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
if (process.connected) tick();
else end();
