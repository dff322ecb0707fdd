/** Divides a page into tables and the running text between them, and writes those out. */
import type { TextBuilder } from '../text-builder.ts';
import { findAlignedTables, type Span } from './aligned-tables.ts';
import type { Glyph, Segment } from './drawing.ts';
import type { PageTable } from './fragments.ts';
import { type Fragment, fragmentsOf, type Piece, piecesOf } from './fragments.ts';
import { cellText, pageMargins, paragraphsOf } from './paragraphs.ts';
import { findRuledTables, type RuledColumns } from './ruled-tables.ts';

export type Block = ({ kind: 'table' } & PageTable) | { kind: 'text'; fragments: Fragment[] };

/** Gives a function for one document's pages, in their order, since a table may keep its columns from page to page. */
export function pageLayouter(): (glyphs: Glyph[], rules: Segment[]) => Block[] {
  let ruledColumns: RuledColumns[] = [];
  let alignedColumns: Span[] | undefined;
  return (glyphs, rules) => {
    const ruled = findRuledTables(glyphs, rules, ruledColumns);
    const aligned = findAlignedTables(piecesOf(ruled.rest), alignedColumns);
    [ruledColumns, alignedColumns] = [ruled.columns, aligned.lastColumns];

    const blocks: Block[] = [];
    const tables = [...ruled.tables, ...aligned.tables].sort((a, b) => a.order - b.order);
    const texts: Piece[][] = [[], ...tables.map(() => [])];
    let next = 0;
    for (const piece of aligned.rest) {
      while (next < tables.length && tables[next].order < piece.order) next++;
      texts[next].push(piece);
    }
    for (const [index, pieces] of texts.entries()) {
      blocks.push({ kind: 'text', fragments: fragmentsOf(pieces) });
      if (index < tables.length) blocks.push({ kind: 'table', ...tables[index] });
    }
    return blocks;
  };
}

export function fragmentsIn(blocks: Block[]): Fragment[] {
  return blocks.flatMap((block) => (block.kind === 'text' ? block.fragments : block.rows.flat(2)));
}

export function writeBlocks(blocks: Block[], vocabulary: Set<string>, output: TextBuilder): void {
  const pageMargin = pageMargins(fragmentsIn(blocks));
  for (const block of blocks) {
    if (block.kind === 'text') {
      for (const paragraph of paragraphsOf(block.fragments, pageMargin, vocabulary)) output.paragraph(paragraph);
      continue;
    }
    const rows = block.rows.map((cells) => ({ cells: cells.map((lines) => cellText(lines, vocabulary)) }));
    const header = rows[0].cells;
    // A row with empty cells means nothing without the names of the columns, so a hit in it should show them.
    const needsHeader = header.length > 2 && rows.some(({ cells }) => cells.includes(''));
    output.table({ rows, header: needsHeader && !block.isContinued && header.slice(1).every(Boolean) ? 0 : -1 });
  }
}
