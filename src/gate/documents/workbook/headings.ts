import type { Row, Sheet } from './sheet.ts';

export interface Heading {
  name: string;
  /** From 1. */
  depth: number;
}

const MAX_LENGTH = 60;
/** `2.1. Title`, `2.1 Title`, `2-1 Title`, `2.Title`; but not `1.0版`, which has neither a last dot nor a space. */
const DOTTED = /^([1-9]\d?(?:[.-]\d{1,2})*)(?:\.\s*|\s+)(?=[^\d\s.])/;
const CHAPTER = /^第\s*[\d一二三四五六七八九十]+\s*([章節])/;

function headingOf({ cells }: Row): Heading | undefined {
  if (cells.length > 2 || cells[0].text.length > MAX_LENGTH) return undefined;
  // The number may have a cell of its own, unless it is a bare one as in any list of items.
  if (cells.length === 2 && !/^(?:\d+\.[\d.]*|第.{1,3}[章節])$/.test(cells[0].text.normalize('NFKC'))) return undefined;
  const name = cells.map(({ text }) => text).join(' ');
  const plain = name.normalize('NFKC');
  if (name.length > MAX_LENGTH || /[。.、,]$/.test(plain)) return undefined;
  const unit = CHAPTER.exec(plain)?.[1];
  if (unit) return { name, depth: unit === '章' ? 1 : 2 };
  const [opening, number] = DOTTED.exec(plain) ?? [];
  // `3 times` is a quantity, unless it stands out.
  if (!opening || (!/[.-]/.test(opening) && !cells[0].look)) return undefined;
  return { name, depth: number.split(/[.-]/).length };
}

export function isNumberedHeading(row: Row): boolean {
  return headingOf(row) !== undefined;
}

/** The rows outside tables that open a section. A numbered row with nothing under it is an item of a list. */
export function findHeadings({ rows, floating }: Sheet, isInTable: (index: number) => boolean): Map<Row, Heading> {
  const candidates: (Heading & { row: Row; hasContent: boolean })[] = [];
  let open: typeof candidates = [];
  let nextFloating = 0;
  const passFloatingAbove = (number: number) => {
    for (; floating[nextFloating]?.row < number; nextFloating++) for (const heading of open) heading.hasContent = true;
  };
  for (const [index, row] of rows.entries()) {
    passFloatingAbove(row.number);
    const heading = isInTable(index) ? undefined : headingOf(row);
    const { column } = row.cells[0];
    // Steps that are numbered within a section are indented under its heading.
    if (heading && !open.some((outer) => outer.depth >= heading.depth && outer.row.cells[0].column < column)) {
      const candidate = { ...heading, row, hasContent: false };
      open = [...open.filter(({ depth }) => depth < heading.depth), candidate];
      candidates.push(candidate);
    } else for (const outer of open) outer.hasContent = true;
  }
  passFloatingAbove(Number.POSITIVE_INFINITY);
  // A list or a table of contents has text only after its last entry, if at all.
  const filled = candidates.filter(({ hasContent }) => hasContent);
  const isList = candidates.length > open.length && filled.every((heading) => open.includes(heading));
  return new Map(isList ? [] : filled.map((heading) => [heading.row, heading]));
}
