import { execFileSync } from 'node:child_process';
import { join, parse } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const dataPath = (name) => fileURLToPath(new URL(`../data/documents/${name}`, import.meta.url));

export const FIXTURE = fileURLToPath(new URL('../../fixtures/billing/docs/請求システム仕様書.xlsx', import.meta.url));

const WITH_PASSWORD =
  'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"example"}}';

export const GENERATED = [
  { source: 'workbook.fods', filter: 'xlsx', committed: dataPath('workbook.xlsx') },
  { source: 'workbook.fods', filter: 'xls', committed: dataPath('workbook.xls') },
  { source: 'word.fodt', filter: 'docx', committed: dataPath('word.docx') },
  { source: 'slides.fodp', filter: 'pptx', committed: dataPath('slides.pptx') },
  { source: 'pages.fodt', filter: 'pdf', committed: dataPath('pages.pdf') },
  { source: 'pages.fodt', filter: WITH_PASSWORD, committed: dataPath('encrypted.pdf') },
  { source: 'billing-specification.fods', filter: 'xlsx', committed: FIXTURE },
];

/** Has LibreOffice save a source into `folder`, with a profile of its own there, and returns the new file's path. */
export function convert(source, filter, folder) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  const options = ['--headless', '--convert-to', filter, '--outdir', folder];
  execFileSync('soffice', [profile, ...options, dataPath(source)], { stdio: 'pipe' });
  return join(folder, `${parse(source).name}.${filter.split(':')[0]}`);
}
