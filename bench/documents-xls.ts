// Compares each .xls of a folder with LibreOffice's conversion of it to .xlsx. Conversions and differing texts stay in OUT.
// npx tsx bench/documents-xls.ts FOLDER OUT
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { diffArrays } from 'diff';
import { DEFAULT_LIMITS } from '../src/gate/documents/extraction.ts';
import { readExcelFile } from '../src/gate/documents/workbook/read-workbook.ts';

const [folder, out] = process.argv.slice(2).map((path) => resolve(path));
const files = readdirSync(folder).filter((name) => /\.xls$/i.test(name));
const conversionOf = (name: string) => join(out, `${parse(name).name}.xlsx`);
mkdirSync(out, { recursive: true });
const unconverted = files.filter((name) => !existsSync(conversionOf(name))).map((name) => join(folder, name));
if (unconverted.length > 0) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(out, 'profile'))}`;
  execFileSync('soffice', [profile, '--headless', '--convert-to', 'xlsx', '--outdir', out, ...unconverted]);
}

async function linesOf(path: string): Promise<string[]> {
  try {
    return (await readExcelFile(readFileSync(path), DEFAULT_LIMITS, { comments: true })).text.split('\n').slice(0, -1);
  } catch (error) {
    return [`Not read: ${error}`];
  }
}

const total = { identical: 0, lines: 0, same: 0 };
for (const name of files) {
  const [own, converted] = [await linesOf(join(folder, name)), await linesOf(conversionOf(name))];
  const changes = diffArrays(own, converted).filter(({ added, removed }) => added || removed);
  const differing = changes.reduce((sum, { removed, count }) => sum + (removed ? count : 0), 0);
  total.lines += own.length;
  total.same += own.length - differing;
  if (changes.length === 0) total.identical++;
  else console.log(`${name}: ${differing} of ${own.length} lines differ`);
  const listed = changes.flatMap(({ added, value }) => value.map((line) => `${added ? 'xlsx' : 'xls '} ${line}\n`));
  writeFileSync(join(out, `${name}.diff`), listed.join(''));
}
console.log(`${total.identical} of ${files.length} files are identical, and ${total.same} of ${total.lines} lines.`);
