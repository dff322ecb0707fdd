// Measures both errors of masking, and its speed:
// npx tsx bench/masking.ts [--show] [--secrets FILE --harmless FILE] [DIR...]
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import glob from 'fast-glob';
import { createMasker } from '../src/gate/secrets/mask.ts';
import { DEFAULT_FILE_BYTES } from '../src/limits.ts';
import { leaksOf, readForms, SETS } from '../test/secrets/forms.ts';
import { CHOSEN_SHAPE_COUNT, madeUpSecrets } from '../test/secrets/made-up.ts';

const SEEDS = 100;
const FILLINGS = 5 * CHOSEN_SHAPE_COUNT;

// Told apart without the masker's own rule: a line of base64 between a BEGIN and an END line.
const KEY_BLOCK =
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:DEK-Info[^\n]*\n[^-]*|Proc-Type[^\n]*\n[^\n]*\n[^-]*)?-----END/g;

const { values, positionals } = parseArgs({
  options: { show: { type: 'boolean' }, secrets: { type: 'string' }, harmless: { type: 'string' } },
  allowPositionals: true,
});
const mask = createMasker([]);

function readTexts(folder: string): [path: string, text: string][] {
  return glob
    .sync('**', { cwd: folder, dot: true, ignore: ['**/.git/**'], absolute: true, followSymbolicLinks: false })
    .flatMap((path) => {
      const bytes = readFileSync(path);
      if (bytes.length > DEFAULT_FILE_BYTES || bytes.includes(0)) return [];
      return [[path, new TextDecoder().decode(bytes).replaceAll('\r\n', '\n')]];
    });
}

function linesInKeyBlocks(text: string): Set<number> {
  const lines = new Set<number>();
  for (const block of text.matchAll(KEY_BLOCK)) {
    const first = text.slice(0, block.index).split('\n').length;
    for (const offset of block[0].split('\n').keys()) lines.add(first + offset);
  }
  return lines;
}

async function measureAlteredLines(folders: string[]): Promise<void> {
  const texts = folders.flatMap(readTexts);
  const bytes = texts.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0);
  const maskAll = async (name: string) => {
    const results = [];
    const [start, before] = [performance.now(), process.cpuUsage()];
    for (const [path, text] of texts) results.push({ path, text, masked: (await mask(path, text)).masked });
    const { user, system } = process.cpuUsage(before);
    const [byClock, byCpu] = [1000 * (performance.now() - start), user + system].map((us) => Math.round(bytes / us));
    console.log(`${name}: ${byClock} MB/s by the clock, ${byCpu} MB/s by the CPU time of all threads`);
    return results;
  };
  const results = await maskAll('first pass');
  await maskAll('second pass');

  const total = { lines: 0, altered: 0, inKeys: 0 };
  for (const { path, text, masked } of results) {
    const lines = text.split('\n');
    total.lines += lines.length - Number(lines.at(-1) === '');
    const keyLines = linesInKeyBlocks(text);
    for (const [line, rule] of new Map(masked.map(({ line, rule }) => [line, rule]))) {
      total.altered++;
      if (keyLines.has(line)) total.inKeys++;
      else if (values.show) console.log(`${path}:${line} ${rule}: ${lines[line - 1]?.trim().slice(0, 160)}`);
    }
  }
  const others = total.altered - total.inKeys;
  const rate = others > 0 ? `, one in ${Math.round(total.lines / others)}` : '';
  console.log(`${texts.length} files, ${(bytes / 1e6).toFixed(1)} MB, ${total.lines} lines`);
  console.log(`altered lines: ${total.altered}; in private keys: ${total.inKeys}; others: ${others}${rate}`);
}

async function measureMisses(): Promise<void> {
  const samples = Array.from({ length: SEEDS }, (_, seed) => madeUpSecrets(seed)).flat();
  let missed = 0;
  for (const { kind, file, text, secret } of samples) {
    const served = (await mask(file, text)).text;
    // Either end left in view counts as a miss.
    if (!served.includes(secret.slice(0, 8)) && !served.includes(secret.slice(-6))) continue;
    missed++;
    if (values.show) console.log(`missed ${kind} in ${file}: ${JSON.stringify(served)}`);
  }
  const kinds = new Set(samples.map(({ kind }) => kind)).size;
  console.log(
    `made-up secrets: ${kinds} kinds, ${samples.length / SEEDS} forms, ${missed} of ${samples.length} missed`,
  );
  if (missed > 0) process.exitCode = 1;
}

async function measureForms({ secrets, harmless }: { secrets: string; harmless: string }): Promise<void> {
  const forms = readForms(secrets);
  let [leaked, brokenForms] = [0, 0];
  for (const form of forms) {
    const leaks = await leaksOf(mask, form, FILLINGS);
    leaked += leaks.length;
    if (leaks.length > FILLINGS / 2) brokenForms++;
    if (values.show && leaks.length > 0) {
      console.log(`served ${leaks.length} of ${FILLINGS} in ${form.file}: ${JSON.stringify(leaks[0])}`);
    }
  }
  const lookAlikes = readForms(harmless);
  let damaged = 0;
  for (const { file, text } of lookAlikes) {
    const served = (await mask(file, text)).text;
    if (served === text) continue;
    damaged++;
    if (values.show) console.log(`damaged in ${file}: ${JSON.stringify(served)}`);
  }
  const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
  console.log(
    `${basename(secrets)}: ${forms.length} forms, ${percent(leaked, forms.length * FILLINGS)} served,`,
    `${brokenForms} forms more often than not;`,
    `${damaged} of ${lookAlikes.length} look-alikes damaged (${percent(damaged, lookAlikes.length)})`,
  );
}

// The folders go first, so that their time includes loading secretlint and compiling the patterns.
if (positionals.length > 0) await measureAlteredLines(positionals);
const { secrets, harmless } = values;
if (secrets && harmless) await measureForms({ secrets, harmless });
else if (secrets || harmless) throw new Error('Give both --secrets FILE and --harmless FILE.');
else if (positionals.length === 0) {
  await measureMisses();
  for (const set of SETS) await measureForms(set);
}
