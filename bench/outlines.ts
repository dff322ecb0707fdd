/** `npm run bench:outlines -- LANGUAGE=DIR... [--list]`: outlines beside syntax trees. See docs/measurements.md. */

import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { buildOutline } from '../src/outline/file-outline.ts';
import { compare, EXTENSIONS, parseFiles } from './outlines/compare.ts';
import { heading, row } from './speed/table.ts';

const TARGET = 0.995;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: 'boolean' } } });
const repositories = positionals.map((argument) => argument.split(/=(.*)/));
if (repositories.length === 0 || repositories.some(([language, folder]) => !(language in EXTENSIONS && folder))) {
  console.error(`Give one LANGUAGE=DIR or more. The languages are ${Object.keys(EXTENSIONS).join(', ')}.`);
  process.exit(2);
}

heading('Language', 'Repository', 'Files', 'Left out', 'Definitions', 'Right', 'Other sections');
for (const [language, folder] of repositories) {
  const counts = { files: 0, leftOut: 0, definitions: 0, wrong: 0, extra: 0 };
  for await (const { path, text, definitions } of parseFiles(language, folder)) {
    counts[definitions ? 'files' : 'leftOut']++;
    if (!definitions) continue;
    const { wrong, extra } = compare(definitions, buildOutline(path, text));
    counts.definitions += definitions.length;
    counts.wrong += wrong.length;
    counts.extra += extra.length;
    if (values.list) for (const { name, first, last } of wrong) console.error(`${path}:${first}-${last} ${name}`);
  }
  const right = 1 - counts.wrong / counts.definitions;
  const share = `${(100 * right).toFixed(2)}%`;
  const cells = [language, basename(folder), counts.files, counts.leftOut, counts.definitions, share, counts.extra];
  row(...cells.map(String));
  if (!(right >= TARGET)) process.exitCode = 1;
}
