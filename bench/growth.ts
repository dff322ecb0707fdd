/**
 * Whether a cost grows faster than its job. Each figure is CPU time, with that of child processes, on generated input.
 * Usage, on Linux: npx tsx bench/growth.ts [history | shapes | watcher] [--size N] [--work FOLDER]
 * A work folder is kept, with its input, for the next run.
 */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureHistory } from './growth/history.ts';
import { measureShapes } from './growth/shapes.ts';
import { measureWatcher } from './growth/watcher.ts';
import { scratchFolder } from './support/files.ts';

const JOBS = {
  history: { measure: measureHistory, size: 50_000 },
  shapes: { measure: measureShapes, size: 8000 },
  watcher: { measure: measureWatcher, size: 200_000 },
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string' }, work: { type: 'string' } },
});
const scratch = values.work ?? scratchFolder();
for (const [name, job] of Object.entries(JOBS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const size = Number(values.size ?? job.size);
  const folder = join(scratch, `${name}-${size}`);
  mkdirSync(folder, { recursive: true });
  await job.measure(folder, size);
}
