/** Which reader opens each format of document. A reader is loaded when it is first needed. */

import { type Format, fileTypeOf } from '../../text/file-types.ts';
import type { Reader } from './extraction.ts';

const READERS: Partial<Record<Format, () => Promise<Reader>>> = {
  excel: async () => (await import('./workbook/read-workbook.ts')).readExcelFile,
  word: async () => (await import('./word/read-word.ts')).readWord,
  powerpoint: async () => (await import('./read-slides.ts')).readSlides,
  pdf: async () => (await import('./pdf/read-pdf.ts')).readPdf,
  notebook: async () => (await import('./read-notebook.ts')).readNotebook,
  drawio: async () => (await import('./drawio/read-drawio.ts')).readDrawio,
};

const PROGRAMS: Partial<Record<Format, string>> = { word: 'Word', powerpoint: 'PowerPoint' };

export function isDocument(path: string): boolean {
  return fileTypeOf(path).kind === 'document';
}

/** Also one that is named as a diagram, such as `flow.drawio.svg`. */
export function isSvg(path: string): boolean {
  return /\.svg$/i.test(path);
}

const ROOT_TAG = /<(?![?!])[^>]*/;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const DIAGRAM_ROOT = /^<(?:mxfile|mxGraphModel)\b|^<svg\b[\s\S]*\scontent=["'][^"']/;

/** Whether XML is a draw.io diagram, or an SVG picture with a copy of one. */
export function carriesDiagram(markup: string): boolean {
  if (!/<mx|\scontent=/.test(markup)) return false;
  return DIAGRAM_ROOT.test(ROOT_TAG.exec(markup.replace(COMMENT, ''))?.[0] ?? '');
}

export function mayHaveComments(path: string): boolean {
  const { format, kind } = fileTypeOf(path);
  return kind === 'document' && format !== 'notebook' && format !== 'drawio';
}

/** What to do about a file in Word's or PowerPoint's binary format, which is not read. */
export function oldFormatAdvice(path: string): string | undefined {
  const { format, kind } = fileTypeOf(path);
  if (kind !== 'old-document') return undefined;
  return `It is in the ${PROGRAMS[format]} 97-2003 format. Save it as ${path.slice(path.lastIndexOf('.')).toLowerCase()}x.`;
}

export function loadReader(path: string): Promise<Reader> {
  const load = READERS[fileTypeOf(path).format];
  if (!load) throw new Error(`${path} is not in a supported document format.`);
  return load();
}
