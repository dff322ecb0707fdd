// Needs Debian's libreoffice-calc, libreoffice-writer, libreoffice-impress, fonts-ipafont-gothic, poppler-utils,
// poppler-data, debian-reference-en, debian-reference-ja and developers-reference-ja.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { checked, extractorWith } from '../documents/extracting.ts';
import { convert, dataPath, GENERATED } from '../documents/libreoffice.ts';

const extractor = extractorWith();
const extract = (path) => extractor.extract(path, readFileSync(path));
const folder = mkdtempSync(join(tmpdir(), 'documents-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each(GENERATED)('$source, saved anew, reads as its committed copy (%#)', async ({ source, filter, committed }) => {
  expect(await extract(convert(source, filter, folder))).toEqual(await extract(committed));
});

/** Latin words, and pairs of Japanese characters. */
function termsOf(text) {
  const folded = text.normalize('NFKC');
  const pairs = [...folded.matchAll(/(?=([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2}))/gu)].map((match) => match[1]);
  return new Set([...(folded.match(/[A-Za-z]{3,}/g) ?? []), ...pairs]);
}

test.each([
  dataPath('pages.pdf'),
  '/usr/share/debian-reference/debian-reference.en.pdf',
  '/usr/share/debian-reference/debian-reference.ja.pdf',
  // Its Japanese fonts are not embedded, so it needs the CMaps.
  '/usr/share/developers-reference/ja/developers-reference.pdf',
])('what pdftotext finds on a page of %s is on that page', async (path) => {
  const { lines } = checked(await extract(path));
  const pages = lines
    .join('\n')
    .normalize('NFKC')
    .split(/^Page \d+(?:: .*)?$/m)
    .slice(1);
  const printed = execFileSync('pdftotext', [path, '-'], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  // Furigana is left out on purpose, and pdftotext drops even a compound's hyphen at the end of a line.
  const reference = printed
    .replace('けしこみ', '')
    .replace('readonly state', 'read-only state')
    .split('\f')
    .slice(0, -1);
  expect(pages).toHaveLength(reference.length);
  const found = reference.flatMap((page, at) => [...termsOf(page)].map((term) => pages[at].includes(term)));
  const share = found.filter(Boolean).length / found.length;
  console.info(`${path}: ${(share * 100).toFixed(2)}% of ${found.length} terms on ${pages.length} pages`);
  expect(share).toBeGreaterThan(0.99);
});
