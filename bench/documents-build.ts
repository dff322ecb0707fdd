/**
 * A first build of a folder of documents, by this program and by another build of it, such as a release's, in turns.
 * Usage, on Linux: npm run bundle && npx tsx bench/documents-build.ts FOLDER OTHER/dist/cli.js [--runs N]
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cpuOf } from './support/cpu.ts';
import { BARE_ENV, CLI } from './support/program.ts';
import { median } from './support/statistics.ts';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' } },
});
const [folder, other] = positionals;
if (!other) throw new Error('Give a folder, and the cli.js of another build.');

function timeBuild(program: string): { wall: number; cpu: number } {
  const scratch = mkdtempSync(join(tmpdir(), 'documents-build-'));
  try {
    const args = [program, 'build', '--index', join(scratch, 'index.json'), folder];
    const start = performance.now();
    const cpu = cpuOf(() => execFileSync(process.execPath, args, { env: BARE_ENV, stdio: 'pipe' }));
    return { wall: (performance.now() - start) / 1000, cpu };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const runs = Array.from({ length: Number(values.runs) }, () => ({ ours: timeBuild(CLI), theirs: timeBuild(other) }));
console.log('| Median seconds | This build | The other | Ratio |\n| --- | --- | --- | --- |');
for (const clock of ['wall', 'cpu'] as const) {
  const ours = median(runs.map((run) => run.ours[clock]));
  const theirs = median(runs.map((run) => run.theirs[clock]));
  console.log(`| ${[clock, ...[ours, theirs, ours / theirs].map((figure) => figure.toFixed(2))].join(' | ')} |`);
}
