/** Reads a PDF as a section for each page, with its paragraphs, tables and annotations. */

import { withoutPeople } from '../comment-authors.ts';
import { type DocumentProblem, type DocumentText, type Limits, type ReadOptions, Unreadable } from '../extraction.ts';
import { type Aside, oneLine, TextBuilder } from '../text-builder.ts';
import { findAlignedTables, type HorizontalSpan } from './aligned-tables.ts';
import { type Fragment, joinGlyphs, joinPieces, type PageTable, type Piece } from './fragments.ts';
import { UNKNOWN_CHARACTER, unknownGlyphMarker, withoutOverprint } from './glyph-cleanup.ts';
import { type Glyph, type PageDrawing, readDrawing, type Segment } from './page-drawing.ts';
import { cellText, collectVocabulary, joinWrappedLines, pageMargins } from './paragraphs.ts';
import { FAILURES, type Layers, noteFailures, openPdf, type Pdf, type PdfFailure, type PdfPage } from './pdfjs.ts';
import { findRuledTables, type RuledColumns } from './ruled-tables.ts';

interface Bookmark {
  title: string;
  dest: string | unknown[] | null;
  items: Bookmark[];
}

interface PageContent {
  /** The page's number among the file's objects, by which a bookmark leads to it. */
  objectNumber?: number;
  blocks: PageBlock[];
  asides: Aside[];
  failures: Set<PdfFailure>;
  hiddenText: string;
}

const NO_DRAWING: PageDrawing = { glyphs: [], rules: [], pictures: 0, hiddenText: '', hasBrokenFont: false };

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
    const vocabulary = collectVocabulary(pages.map(({ blocks }) => fragmentsIn(blocks)));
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
    const failures = new Set<PdfFailure>();
    const drawing = await noteFailures(failures, () => readDrawing(page, layers)).catch(() => {
      failures.add('damage');
      return NO_DRAWING;
    });
    const glyphs = withoutOverprint(drawing.glyphs);
    markUnknownGlyphs(glyphs);
    if (drawing.hasBrokenFont || glyphs.some(({ text }) => text === UNKNOWN_CHARACTER)) failures.add('font');
    const pictures = Array<Aside>(drawing.pictures).fill({ kind: 'left-out', leftOut: 'picture' });
    const asides = [...pictures, ...(await readAnnotations(page, layers))];
    const blocks = layOut(glyphs, drawing.rules);
    pages.push({ objectNumber: page.ref?.num, blocks, asides, failures, hiddenText: comparable(drawing.hiddenText) });
    page.cleanup();
  }
  return pages;
}

function whyNoText(pages: PageContent[]): DocumentProblem {
  // Content in an unknown encoding also looks damaged, so the order matters.
  const causes = ['filter', 'damage', 'font'] as const;
  const failure = causes.find((cause) => pages.some(({ failures }) => failures.has(cause)));
  if (failure) return FAILURES[failure];
  const advice = pages.some(({ hiddenText }) => hiddenText)
    ? 'All of its text is on layers that are switched off. Switch them on, and save it again.'
    : 'It has no text, only pictures of pages. Run OCR on it, or export it again from its source.';
  return { kind: 'unreadable', problem: 'scanned', advice };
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

type PageBlock = ({ kind: 'table' } & PageTable) | { kind: 'text'; fragments: Fragment[] };

/**
 * Returns a function that divides a page into tables and running text. Call it for each page in order, since a table may
 * keep its columns from page to page.
 */
function pageLayouter(): (glyphs: Glyph[], rules: Segment[]) => PageBlock[] {
  let ruledColumns: RuledColumns[] = [];
  let alignedColumns: HorizontalSpan[] | undefined;
  return (glyphs, rules) => {
    const ruled = findRuledTables(glyphs, rules, ruledColumns);
    const aligned = findAlignedTables(joinGlyphs(ruled.rest), alignedColumns);
    [ruledColumns, alignedColumns] = [ruled.columns, aligned.lastColumns];

    const blocks: PageBlock[] = [];
    const tables = [...ruled.tables, ...aligned.tables].sort((a, b) => a.order - b.order);
    const texts: Piece[][] = [[], ...tables.map(() => [])];
    let next = 0;
    for (const piece of aligned.rest) {
      while (next < tables.length && tables[next].order < piece.order) next++;
      texts[next].push(piece);
    }
    for (const [index, pieces] of texts.entries()) {
      blocks.push({ kind: 'text', fragments: joinPieces(pieces) });
      if (index < tables.length) blocks.push({ kind: 'table', ...tables[index] });
    }
    return blocks;
  };
}

function fragmentsIn(blocks: PageBlock[]): Fragment[] {
  return blocks.flatMap((block) => (block.kind === 'text' ? block.fragments : block.rows.flat(2)));
}

function writeBlocks(blocks: PageBlock[], vocabulary: Set<string>, output: TextBuilder): void {
  const pageMargin = pageMargins(fragmentsIn(blocks));
  for (const block of blocks) {
    if (block.kind === 'text') {
      for (const paragraph of joinWrappedLines(block.fragments, pageMargin, vocabulary)) output.paragraph(paragraph);
      continue;
    }
    const rows = block.rows.map((cells) => ({ cells: cells.map((lines) => cellText(lines, vocabulary)) }));
    const header = rows[0].cells;
    // A row with empty cells means nothing without the names of the columns, so a hit in it should show them.
    const needsHeader = header.length > 2 && rows.some(({ cells }) => cells.includes(''));
    output.table({ rows, header: needsHeader && !block.isContinued && header.slice(1).every(Boolean) ? 0 : -1 });
  }
}

/** The part of PDF.js's annotation data that is read here. */
interface Annotation {
  id: string;
  subtype?: string;
  annotationFlags: number;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  /** The note that this one answers, or is grouped with. */
  inReplyTo?: string | null;
  /** scripts/pdfjs-patches.ts adds this. */
  optionalContent?: unknown;
}

/** Invisible, Hidden and NoView. */
const HIDDEN_FLAGS = 0x01 | 0x02 | 0x20;

/** Reads the comments, form fields and attached files of a page, except those that a viewer does not show. */
async function readAnnotations(page: PdfPage, layers: Layers): Promise<Aside[]> {
  const annotations: Annotation[] = await page.getAnnotations({ intent: 'any' });
  const people = annotations.map(({ titleObj }) => titleObj?.str ?? '');
  const visible = annotations.filter(
    ({ annotationFlags, optionalContent }) => !(annotationFlags & HIDDEN_FLAGS) && layers.isVisible(optionalContent),
  );
  // A reply shows only if every note above it in its thread does. The loop also visits what it adds to the set.
  const shown = new Set(visible.filter(({ inReplyTo }) => inReplyTo === undefined));
  for (const { id } of shown) for (const reply of visible) if (reply.inReplyTo === id) shown.add(reply);

  return visible.flatMap((annotation): Aside | [] => {
    const { subtype, contentsObj } = annotation;
    // A pop-up repeats the text of the comment that opens it.
    if (!shown.has(annotation) || subtype === 'Link' || subtype === 'Popup') return [];
    if (subtype === 'Widget') return { kind: 'left-out', leftOut: 'form control' };
    if (subtype === 'FileAttachment') return { kind: 'left-out', leftOut: 'embedded object' };
    return contentsObj?.str ? { kind: 'comment', comment: withoutPeople(contentsObj.str, people) } : [];
  });
}
