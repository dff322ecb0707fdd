/** Reads a PDF as a section for each page, with its paragraphs and tables. */
import { type DocumentText, type Limits, type ReadOptions, type Refusal, Unreadable } from '../extraction.ts';
import { type Aside, oneLine, TextBuilder } from '../text-builder.ts';
import { readAnnotations } from './annotations.ts';
import { type Drawing, readDrawing } from './drawing.ts';
import { UNKNOWN_CHARACTER, unknownGlyphMarker } from './fonts.ts';
import { type Block, fragmentsIn, pageLayouter, writeBlocks } from './layout.ts';
import { withoutOverprint } from './overprint.ts';
import { vocabularyOf } from './paragraphs.ts';
import { FAILURES, type Failure, noteFailures, openPdf, type Pdf } from './pdfjs.ts';

interface Bookmark {
  title: string;
  dest: string | unknown[] | null;
  items: Bookmark[];
}

interface PageContent {
  /** The page's number among the file's objects, by which a bookmark leads to it. */
  objectNumber?: number;
  blocks: Block[];
  asides: Aside[];
  failures: Set<Failure>;
  hiddenText: string;
}

const NO_DRAWING: Drawing = { glyphs: [], rules: [], pictures: 0, hiddenText: '', hasBrokenFont: false };

const comparable = (text: string) => text.normalize('NFKD').replace(/\s/g, '');
const textOf = ({ blocks }: PageContent) =>
  fragmentsIn(blocks)
    .map(({ text }) => text)
    .join('');

export async function readPdf(bytes: Uint8Array, limits: Limits, options?: ReadOptions): Promise<DocumentText> {
  const pdf = await openPdf(bytes);
  try {
    const pages = await readPages(pdf);
    if (!pages.some((page) => oneLine(textOf(page).replaceAll(UNKNOWN_CHARACTER, '')))) {
      throw new Unreadable(whyNoText(pages));
    }
    const titles = await bookmarkTitles(pdf, pages);
    const vocabulary = vocabularyOf(pages.map(({ blocks }) => fragmentsIn(blocks)));
    const output = new TextBuilder(limits, options);
    for (const [index, { blocks, asides, failures }] of pages.entries()) {
      output.heading(titles.has(index) ? `Page ${index + 1}: ${titles.get(index)}` : `Page ${index + 1}`);
      if (failures.size > 0) output.leaveOut('unreadable part');
      for (const aside of asides) output.aside(aside);
      writeBlocks(blocks, vocabulary, output);
    }
    return output.finish();
  } finally {
    await pdf.destroy();
  }
}

async function readPages(pdf: Pdf): Promise<PageContent[]> {
  const layers = await pdf.getOptionalContentConfig();
  const markUnknownGlyphs = unknownGlyphMarker();
  const layOut = pageLayouter();
  const pages: PageContent[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const failures = new Set<Failure>();
    const drawing = await noteFailures(failures, () => readDrawing(page, layers)).catch(() => {
      failures.add('damage');
      return NO_DRAWING;
    });
    const glyphs = withoutOverprint(drawing.glyphs);
    markUnknownGlyphs(glyphs);
    if (drawing.hasBrokenFont || glyphs.some(({ text }) => text === UNKNOWN_CHARACTER)) failures.add('font');
    const pictures = Array<Aside>(drawing.pictures).fill({ leftOut: 'picture' });
    const asides = [...pictures, ...(await readAnnotations(page, layers))];
    const blocks = layOut(glyphs, drawing.rules);
    pages.push({ objectNumber: page.ref?.num, blocks, asides, failures, hiddenText: comparable(drawing.hiddenText) });
    page.cleanup();
  }
  return pages;
}

function whyNoText(pages: PageContent[]): Refusal {
  // Content in an unknown encoding also looks damaged, so the order matters.
  const causes = ['filter', 'damage', 'font'] as const;
  const failure = causes.find((cause) => pages.some(({ failures }) => failures.has(cause)));
  if (failure) return FAILURES[failure];
  const advice = pages.some(({ hiddenText }) => hiddenText)
    ? 'All of its text is on layers that are switched off. Switch them on, and save it again.'
    : 'It has no text, only pictures of pages. Run OCR on it, or export it again from its source.';
  return { problem: 'scanned', advice };
}

/** The first bookmark that leads to each page, by the page's index. */
async function bookmarkTitles(pdf: Pdf, pages: PageContent[]): Promise<Map<number, string>> {
  const indexes = new Map(pages.map(({ objectNumber }, index) => [objectNumber, index]));
  // A bookmark is on no layer, but it may repeat a heading that is.
  const isHidden = (title: string, page?: PageContent) =>
    page?.hiddenText.includes(comparable(title)) && !comparable(textOf(page)).includes(comparable(title));
  const titles = new Map<number, string>();
  const visit = async (bookmarks: Bookmark[]) => {
    for (const { title, dest, items } of bookmarks) {
      const target = (typeof dest === 'string' ? await pdf.getDestination(dest).catch(() => null) : dest)?.[0];
      const index = typeof target === 'number' ? target : indexes.get(target?.num ?? -1);
      if (index !== undefined && !titles.has(index) && oneLine(title) && !isHidden(title, pages[index])) {
        titles.set(index, oneLine(title));
      }
      await visit(items);
    }
  };
  await visit((await pdf.getOutline()) ?? []);
  return titles;
}
