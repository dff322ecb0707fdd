import type { Reader } from './extraction.ts';

const FORMATS: [extensions: string, load: () => Promise<Reader>][] = [
  ['xlsx xlsm xltx xltm', async () => (await import('./workbook/read-workbook.ts')).readWorkbook],
  ['docx docm dotx dotm', async () => (await import('./word/read-word.ts')).readWord],
  ['pptx pptm ppsx ppsm potx potm', async () => (await import('./read-slides.ts')).readSlides],
  ['pdf', async () => (await import('./pdf/read-pdf.ts')).readPdf],
  ['ipynb', async () => (await import('./read-notebook.ts')).readNotebook],
  [
    'drawio drawio.svg drawio.png dio dio.svg dio.png',
    async () => (await import('./drawio/read-drawio.ts')).readDrawio,
  ],
];

const READERS = new Map(FORMATS.flatMap(([extensions, load]) => extensions.split(' ').map((name) => [name, load])));

const OLD_FORMATS = new Map([
  ['xls', 'Excel'],
  ['doc', 'Word'],
  ['ppt', 'PowerPoint'],
  ['pps', 'PowerPoint'],
]);

function extensionOf(path: string): string {
  return path.match(/\.((?:drawio|dio)\.(?:svg|png)|[a-z]+)$/i)?.[1].toLowerCase() ?? '';
}

export function isDocument(path: string): boolean {
  return READERS.has(extensionOf(path));
}

export function mayHaveComments(path: string): boolean {
  return isDocument(path) && !/^(?:ipynb|drawio|dio)/.test(extensionOf(path));
}

/** What to do about a file in one of Office's binary formats, which are not read. */
export function oldFormatAdvice(path: string): string | undefined {
  const extension = extensionOf(path);
  const program = OLD_FORMATS.get(extension);
  return program && `It is in the ${program} 97-2003 format. Save it as .${extension}x.`;
}

export function loadReader(path: string): Promise<Reader> {
  const load = READERS.get(extensionOf(path));
  if (!load) throw new Error(`${path} is not in a supported document format.`);
  return load();
}
