/** `npm run bench:lookups`: one call of ours beside the shell command that an expert would type. It needs npm and ripgrep. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { sum } from '../src/collections.ts';
import { LOOKUPS, type Lookup } from './lookups/cases.ts';
import { FOLDER, fetchPackages } from './lookups/packages.ts';
import { heading, row, times } from './speed/table.ts';
import { scratchFolder } from './support/files.ts';
import { build, openServer } from './support/program.ts';
import { median } from './support/statistics.ts';

/** A look-up with no facts asks after something that is not there. */
function answers(text: string, { facts }: Lookup): boolean {
  return facts.length > 0 ? facts.every((fact) => text.includes(fact)) : /^(\[No match|$)/.test(text);
}

function runCommand({ command }: Lookup): string {
  // With a pipe on stdin, ripgrep would search that.
  return spawnSync('sh', ['-c', command], { cwd: FOLDER, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
    .stdout;
}

const scratch = scratchFolder();
const index = join(scratch, 'index.json');
build(index, '--no-ignore', ...fetchPackages());
const server = await openServer(index);
const results = [];
for (const lookup of LOOKUPS) {
  const reply = await server.call('query' in lookup.call ? 'search_files' : 'read_file', lookup.call).catch(String);
  const output = runCommand(lookup);
  const [ours, theirs] = [countTokens(reply), Math.max(1, countTokens(output))];
  results.push({ lookup, ours, theirs, isAnswered: answers(reply, lookup), isRivalled: answers(output, lookup) });
}
await server.close();

heading('Look-up', 'Our tokens', "The command's", 'Ratio', 'Notes');
for (const { lookup, ours, theirs, isAnswered, isRivalled } of results) {
  const notes = [
    !isAnswered && 'NOT ANSWERED',
    !isRivalled && 'the command does not answer',
    ours > theirs && 'a loss',
  ];
  row(lookup.question, String(ours), String(theirs), times(ours / theirs), notes.filter(Boolean).join('; '));
}

console.log(`\nAnswered by one call: ${results.filter(({ isAnswered }) => isAnswered).length} of ${results.length}`);
console.log(`Answered by the command: ${results.filter(({ isRivalled }) => isRivalled).length}`);
console.log(`Median ratio of tokens: ${median(results.map(({ ours, theirs }) => ours / theirs)).toFixed(2)}`);
console.log(
  `All tokens: ours ${sum(results.map(({ ours }) => ours))}, the commands' ${sum(results.map(({ theirs }) => theirs))}`,
);
