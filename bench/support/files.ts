/** The benchmarks' own files: scratch folders, generated repositories and lists of questions. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** It is deleted when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'project-index-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs git in a repository that the benchmark has made. The command is split at its spaces. */
export function git(root: string, command: string, input?: string): void {
  const settings = ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0'].flatMap((each) => ['-c', each]);
  execFileSync('git', ['-C', root, ...settings, ...command.split(' ')], { input });
}

export function readJsonLines<Row>(file: string): Row[] {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
