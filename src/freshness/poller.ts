import { Pacer } from '../pacer.ts';
import { markOf, type WatchedTree } from './watched-tree.ts';

const MIN_INTERVAL_MS = 2000;
/** Sweeps take at most this share of a core, and this share of the time of a slow disk. */
const CPU_SHARE = 0.003;
const TIME_SHARE = 0.1;

/** Finds changes without being told: in a few telling files at every glance, and in whole trees at every sweep. */
export class Poller {
  private trees: readonly WatchedTree[] = [];
  private marks = new Map<string, string>();
  private fingerprint?: string;
  private nextSweepAt = 0;

  constructor(
    private readonly configFiles: readonly string[],
    private readonly signal: AbortSignal,
  ) {}

  /** Says whether there are now files to glance at of which it has no earlier impression. */
  follow(trees: readonly WatchedTree[]): boolean {
    const known = this.marks;
    const files = [...this.configFiles, ...trees.flatMap(({ gitFiles }) => gitFiles)];
    this.trees = trees;
    this.marks = new Map(files.map((file) => [file, known.get(file) ?? markOf(file)]));
    return files.some((file) => !known.has(file));
  }

  glanceFindsChange(): boolean {
    const changed = [...this.marks].filter(([file, mark]) => this.marks.set(file, markOf(file)).get(file) !== mark);
    return changed.length > 0;
  }

  get isSweepDue(): boolean {
    return performance.now() >= this.nextSweepAt;
  }

  async sweepFindsChange(): Promise<boolean> {
    const [started, cpuAtStart, before] = [performance.now(), process.cpuUsage(), this.fingerprint];
    const pacer = new Pacer(this.signal);
    const fingerprints: string[] = [];
    for (const tree of this.trees) fingerprints.push(await tree.fingerprint(pacer));
    this.fingerprint = fingerprints.join();
    const { user, system } = process.cpuUsage(cpuAtStart);
    const now = performance.now();
    this.nextSweepAt =
      now + Math.max(MIN_INTERVAL_MS, (user + system) / 1000 / CPU_SHARE, (now - started) / TIME_SHARE);
    return this.fingerprint !== before;
  }
}
