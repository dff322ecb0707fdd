// The yardstick: MiniSearch with its default options, a document a file, kept in one JSON file.
// Usage: yardstick.mjs build DIR FILE, or yardstick.mjs ask FILE QUERY (which prints its peak memory in bytes).
// Plain JavaScript, so that no loader's start-up is counted against it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import MiniSearch from 'minisearch';

const OPTIONS = { fields: ['text'] };
const [command, ...args] = process.argv.slice(2);

if (command === 'build') {
  const [folder, file] = args;
  const index = new MiniSearch(OPTIONS);
  for (const id of fastGlob.sync('**', { cwd: folder, dot: true, followSymbolicLinks: false })) {
    const bytes = readFileSync(join(folder, id));
    if (bytes.length <= 2 * 1024 * 1024 && !bytes.includes(0)) index.add({ id, text: bytes.toString() });
  }
  writeFileSync(file, JSON.stringify(index));
} else {
  const [file, query] = args;
  MiniSearch.loadJSON(readFileSync(file, 'utf8'), OPTIONS).search(query);
  console.log(process.resourceUsage().maxRSS * 1024);
}
