// Documents a second and peak memory. Needs LibreOffice and a Japanese font: npm run bundle && npx tsx bench/documents.ts
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MEBIBYTE } from '../src/gate/documents/extraction.ts';
import { DocumentExtractor } from '../src/gate/documents/extractor.ts';
import { samplePdf, sampleWorkbook } from './documents/samples.ts';

const RUNS = 3;

async function measure(path: string): Promise<string> {
  const bytes = readFileSync(path);
  const extractor = new DocumentExtractor({}, new URL('../dist/document-worker.js', import.meta.url));
  const seconds: number[] = [];
  let lines = 0;
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const extraction = await extractor.extract(path, bytes);
    seconds.push((performance.now() - start) / 1000);
    if (extraction.kind === 'unreadable') throw new Error(`${path}: ${extraction.advice}`);
    lines = extraction.sections.at(-1)?.last ?? 0;
  }
  await extractor.close();
  const median = seconds.sort((a, b) => a - b)[RUNS >> 1];
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  return [
    basename(path),
    (bytes.length / MEBIBYTE).toFixed(1),
    lines,
    median.toFixed(2),
    ((userCPUTime + systemCPUTime) / 1e6 / RUNS).toFixed(2),
    (1 / median).toFixed(2),
    Math.round(maxRSS / 1024),
  ].join(' | ');
}

const [file] = process.argv.slice(2);
if (file) console.log(`| ${await measure(file)} |`);
else {
  const folder = fileURLToPath(new URL('../.cache/documents/', import.meta.url));
  mkdirSync(folder, { recursive: true });
  const samples = [
    ...[10_000, 100_000].map((rows) => sampleWorkbook(folder, rows)),
    ...[300, 3000].map((pages) => samplePdf(folder, pages)),
  ];
  console.log('| Document | MiB | Lines | Seconds | CPU seconds | Documents a second | Peak MiB |');
  console.log(`|${' --- |'.repeat(7)}`);
  // Peak memory is the process's, so each sample gets one of its own.
  for (const sample of samples) {
    execFileSync(process.execPath, [...process.execArgv, fileURLToPath(import.meta.url), sample], { stdio: 'inherit' });
  }
}
