import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';

const NAMESPACES = [
  ...['office', 'style', 'text'].map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`),
  'xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"',
].join(' ');

/** Has LibreOffice convert a generated source, unless an earlier run left the result in the folder. */
function converted(source: string, content: () => string, format: string, options: string[] = []): string {
  const { dir, name } = parse(source);
  const result = join(dir, `${name}.${format}`);
  if (!existsSync(result)) {
    writeFileSync(source, content());
    const profile = `-env:UserInstallation=${pathToFileURL(join(dir, 'profile'))}`;
    execFileSync('soffice', [profile, '--headless', ...options, '--convert-to', format, '--outdir', dir, source]);
  }
  return result;
}

/** One sheet of eight columns: text, unique and repeated, numbers and dates. */
export function sampleWorkbook(folder: string, rows: number): string {
  const row = (n: number) =>
    `${n},項目${n},field_${n},文字列,${n % 200},○,2024-04-${10 + (n % 19)},請求書${n}の発行時に設定し、入金消込で参照する。\n`;
  const csv = () =>
    `No,項目名,物理名,型,桁,必須,更新日,説明\n${Array.from({ length: rows }, (_, n) => row(n)).join('')}`;
  // Comma-separated, double-quoted, UTF-8.
  return converted(join(folder, `${rows}-rows.csv`), csv, 'xlsx', ['--infilter=CSV:44,34,76']);
}

/** Each page has a bookmarked heading and eight paragraphs of Japanese and English. */
export function samplePdf(folder: string, pages: number): string {
  const paragraph = (n: number) =>
    `<text:p>${`請求書${n}は毎月25日に発行し、税率ごとに区分した消費税額を記載する。`.repeat(3)} Payment ${n} is matched against the oldest open invoice by the nightly reconciliation job.</text:p>`;
  const page = (n: number) =>
    `<text:h text:style-name="page" text:outline-level="1">規則${n}</text:h>${Array.from({ length: 8 }, (_, at) => paragraph(n * 8 + at)).join('')}`;
  const source = () => `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
    <office:automatic-styles><style:style style:name="page" style:family="paragraph">
    <style:paragraph-properties fo:break-before="page"/></style:style></office:automatic-styles>
    <office:body><office:text>${Array.from({ length: pages }, (_, n) => page(n)).join('\n')}</office:text></office:body>
    </office:document>`;
  return converted(join(folder, `${pages}-pages.fodt`), source, 'pdf');
}
