import { readFile } from 'node:fs/promises';
import { getDocumentProxy } from 'unpdf';
import { type DocumentText, ENCRYPTED, type Limits, type ReadOptions, Unreadable } from '../extraction.ts';
import { type Aside, oneLine, TextBuilder } from '../text-builder.ts';
import { annotationsOf } from './annotations.ts';
import { type Fragment, fragmentsOf } from './fragments.ts';
import { type Pdf, visibleContentReader } from './layers.ts';
import { paragraphsOf, vocabularyOf } from './paragraphs.ts';

interface Bookmark {
  title: string;
  dest: string | unknown[] | null;
  items: Bookmark[];
}

/** Without these tables, text in a Japanese font that is not embedded comes out empty. */
class BundledCMaps {
  async fetch({ name }: { name: string }) {
    if (!/^[\w-]+$/.test(name)) throw new Error('Not the name of a CMap.');
    const file = await readFile(new URL(`./cmaps/${name}.bcmap`, import.meta.url));
    return { cMapData: new Uint8Array(file), isCompressed: true };
  }
}

export async function readPdf(bytes: Uint8Array, limits: Limits, options?: ReadOptions): Promise<DocumentText> {
  const pdf = await open(bytes);
  try {
    const visibleContent = await visibleContentReader(pdf);
    const pages: Fragment[][] = [];
    const asides: Aside[][] = [];
    const pageIndexes = new Map<number | undefined, number>();
    for (let index = 0; index < pdf.numPages; index++) {
      const page = await pdf.getPage(index + 1);
      const { items, pictures } = await visibleContent(page);
      pages.push(fragmentsOf(items));
      asides.push([...Array<Aside>(pictures).fill({ leftOut: 'picture' }), ...(await annotationsOf(page))]);
      pageIndexes.set(page.ref?.num, index);
      page.cleanup();
    }
    if (!pages.some((page) => page.some(({ text }) => oneLine(text)))) {
      const advice = 'It has no text, only pictures of pages. Run OCR on it, or export it again from its source.';
      throw new Unreadable({ problem: 'scanned', advice });
    }
    const titles = await bookmarkTitles(pdf, pageIndexes);
    const vocabulary = vocabularyOf(pages);
    const output = new TextBuilder(limits, options);
    for (const [index, fragments] of pages.entries()) {
      output.heading(titles.has(index) ? `Page ${index + 1}: ${titles.get(index)}` : `Page ${index + 1}`);
      for (const aside of asides[index]) output.aside(aside);
      for (const paragraph of paragraphsOf(fragments, vocabulary)) output.paragraph(paragraph);
    }
    return output.finish();
  } finally {
    await pdf.destroy();
  }
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    return await getDocumentProxy(bytes, {
      CMapReaderFactory: BundledCMaps,
      isEvalSupported: false,
      // Pictures are never decoded.
      maxImageSize: 0,
      disableFontFace: true,
      useWasm: false,
      useWorkerFetch: false,
      verbosity: 0,
    });
  } catch (error) {
    // PDF.js has no name for a file that is encrypted for a certificate or by a rights-management plug-in.
    const locked = error instanceof Error && (error.name === 'PasswordException' || /encryption/.test(error.message));
    throw locked ? new Unreadable(ENCRYPTED) : error;
  }
}

/** The first bookmark that leads to each page. `pageIndexes` goes by the object number of a page. */
async function bookmarkTitles(pdf: Pdf, pageIndexes: Map<number | undefined, number>): Promise<Map<number, string>> {
  const titles = new Map<number, string>();
  const visit = async (bookmarks: Bookmark[]) => {
    for (const { title, dest, items } of bookmarks) {
      const target = (typeof dest === 'string' ? await pdf.getDestination(dest).catch(() => null) : dest)?.[0];
      const index = typeof target === 'number' ? target : pageIndexes.get(target?.num ?? -1);
      if (index !== undefined && !titles.has(index) && oneLine(title)) titles.set(index, oneLine(title));
      await visit(items);
    }
  };
  await visit((await pdf.getOutline()) ?? []);
  return titles;
}
