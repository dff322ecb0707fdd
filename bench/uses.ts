/**
 * `npx tsx bench/uses.ts INDEX [--files N] [--list]`: what `[uses: …]` adds to the read of a definition, in time and in
 * tokens. It reads one definition from each of N files, spread over the index. `--list` prints each remark.
 */
import { parseArgs } from 'node:util';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { manifestOf } from './speed/corpora.ts';
import { openServer } from './support/program.ts';
import { median } from './support/statistics.ts';

const CODE = /\.(go|java|kt|cs|php|py|tsx?|js|vue|rb|rs|exs?)$/;
const LINES = { least: 8, most: 80 };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: 'string', default: '200' }, list: { type: 'boolean' } },
});
const [index] = positionals;
const { projects } = manifestOf(index);
const paths = projects.flatMap(({ name, files }) =>
  files.filter((file) => CODE.test(file)).map((file) => `${name}/${file}`),
);
const step = Math.ceil(paths.length / Number(flags.files));

const server = await openServer(index);
const times: number[] = [];
const tokens: number[] = [];
for (const path of paths.filter((_, at) => at % step === 0)) {
  const outline = await server.call('read_file', { path, section: ':outline' }).catch(() => '');
  const [range] = [...outline.matchAll(/^ *(\d+)-(\d+) /gm)]
    .filter(
      ([, first, last]) => LINES.least <= Number(last) - Number(first) && Number(last) - Number(first) < LINES.most,
    )
    .slice(-1);
  if (!range) continue;
  const place = `${path}:${range[1]}-${range[2]}`;
  const started = performance.now();
  const remark = /^\[uses: .*/m.exec(await server.call('read_file', { path: place }))?.[0];
  times.push(performance.now() - started);
  if (remark) tokens.push(encode(remark).length);
  if (remark && flags.list) console.log(`${place}\n  ${remark}`);
}
await server.close();
console.log(`${times.length} definitions, ${tokens.length} with a remark`);
console.log(`Tokens of a remark: median ${median(tokens)}, most ${Math.max(...tokens)}`);
console.log(`Time of a read: median ${median(times).toFixed(0)} ms, most ${Math.max(...times).toFixed(0)} ms`);
