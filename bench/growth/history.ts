/** A build after one new commit, beside the first build of a long history. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { cpuOfBuild, removeIndex } from '../support/cpu.ts';
import { git } from '../support/files.ts';
import { median } from '../support/statistics.ts';

const FILES = 2000;
const RUNS = 3;
const WORDS = 'order cart price stock member login cache retry queue report export search refund coupon'.split(' ');

const fileAt = (number: number): string => `src/m${number % 40}/f${number}.ts`;
const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** Each commit edits two files. Some also write to the excluded folder, and a few move a file into it. */
function commitAt(at: number): string {
  const words = [1, 3, 5, 11].map((step) => WORDS[Math.floor(at / step) % WORDS.length]).join(' ');
  const write = (path: string): string => `M 100644 inline ${path}\n${data(`// ${path}\nexport const n = ${at};\n`)}`;
  return [
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_500_000_000 + at * 600} +0000\n`,
    data(`Fix the ${words} (#${at})\n\nThe ${words} was wrong in case ${at * 31}.\n`),
    write(fileAt(at % FILES)),
    write(fileAt((at * 7 + 1) % FILES)),
    at % 20 === 0 ? write(`private/p${at % 500}.txt`) : '',
    at % 5000 === 1 ? write(`notes/n${at}.txt`) : '',
    at % 5000 === 2 ? `R notes/n${at - 1}.txt private/n${at}.txt\n` : '',
  ].join('');
}

export function measureHistory(folder: string, commits: number): void {
  const [root, index] = [join(folder, 'p'), join(folder, 'index.json')];

  if (!existsSync(root)) {
    execFileSync('git', ['init', '-q', '-b', 'main', root]);
    git(root, 'fast-import --quiet', Array.from({ length: commits }, (_, at) => commitAt(at)).join(''));
    git(root, 'reset -q --hard');
  }
  for (const history of [`${commits}`, 'all']) {
    removeIndex(index);
    const build = (): number => cpuOfBuild(index, root, '--history', history, '--exclude', 'private');
    const first = build();
    const later = Array.from({ length: RUNS }, () => {
      for (const path of [fileAt(1), 'private/p0.txt']) appendFileSync(join(root, path), `// ${Date.now()}\n`);
      git(root, 'commit -q -a -m Edit');
      return build();
    });
    const next = median(later);
    console.log(
      `--history ${history}: first build ${first.toFixed(1)} s, after one commit ${next.toFixed(1)} s (${(next / first).toFixed(2)})`,
    );
  }
}
