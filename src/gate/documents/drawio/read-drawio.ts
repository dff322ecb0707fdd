import { arrowsOf, type Connector, isRule } from '../diagram/arrows.ts';
import type { Shape } from '../diagram/names.ts';
import type { DocumentText, Limits } from '../extraction.ts';
import { joinParagraphs, PARAGRAPH_BREAK } from '../paragraph-breaks.ts';
import { CELL_SEPARATOR, oneLine, TextBuilder } from '../text-builder.ts';
import { type Cell, visibleCells } from './cells.ts';
import { pagesOf } from './pages.ts';
import { inTimeOrder, lifelineOf } from './sequence.ts';

const HEAD = /^(?:classic|block|open|async)/;
/** Line ends that say something other than a direction. */
const END_MEANINGS = new Map([
  ['ERone', '1'],
  ['ERmandOne', '1'],
  ['ERzeroToOne', '0..1'],
  ['ERmany', '*'],
  ['ERoneToMany', '1..*'],
  ['ERzeroToMany', '0..*'],
]);

export function readDrawio(bytes: Uint8Array, limits: Limits): DocumentText {
  const output = new TextBuilder(limits);
  let number = 0;
  for (const { name, model } of pagesOf(bytes, limits)) {
    number++;
    output.heading(oneLine(name ?? '') || `Page ${number}`);
    const cells = visibleCells(model);
    const { arrows, loose } = arrowsOf(
      cells.map(asEnd),
      inTimeOrder(cells.filter(isConnector), cells).map(connectorOf),
    );
    const attached = new Set(arrows.map(({ connector }) => connector.cell));
    const roots = cells.filter(({ parent }) => !parent);
    addShapes(output, roots, '', attached);
    for (const { text } of arrows) output.line(text);
    for (const line of loose) if (!isRule(line)) output.leaveOut('loose arrow');
  }
  return output.finish();
}

const isConnector = ({ attributes }: Cell) => attributes.edge === '1';

/** A table's row is a cell whose children are the table's cells. */
function isTableRow(cell: Cell): boolean {
  return cell.parent?.style.get('childLayout') === 'tableLayout' || cell.style.get('shape') === 'tableRow';
}

function textsIn(cell: Cell): string[] {
  return [joinParagraphs(cell.text), ...cell.children.flatMap(textsIn)];
}

/** From the top down, with the contents of a container indented under its name. */
function addShapes(output: TextBuilder, cells: Cell[], indent: string, attached: Set<Cell>): void {
  const ordered = cells.toSorted((a, b) => (a.box?.y ?? 0) - (b.box?.y ?? 0) || (a.box?.x ?? 0) - (b.box?.x ?? 0));
  for (const cell of ordered.filter((each) => !attached.has(each))) {
    if (isTableRow(cell)) {
      const texts = textsIn(cell).slice(oneLine(cell.text) ? 0 : 1);
      const filled = texts.slice(0, texts.findLastIndex(Boolean) + 1);
      if (filled.length > 0) output.line(indent + filled.join(CELL_SEPARATOR).trim());
      continue;
    }
    const text = joinParagraphs(cell.text);
    // The rows of an HTML table each have a line, as in any other table.
    const lines = text.includes(CELL_SEPARATOR) ? cell.text.split(PARAGRAPH_BREAK).map(joinParagraphs) : [text];
    for (const line of lines) if (line) output.line(indent + line);
    // An icon from draw.io's own library has a path, where a pasted picture has its data or its address.
    if (/^(?:data|https?):/.test(cell.style.get('image') ?? '')) output.leaveOut('picture');
    addShapes(output, cell.children, text ? `${indent}  ` : indent, attached);
  }
}

/** A row of a table or of a class goes by its owner's name too, since many have an `id`. */
function asEnd(cell: Cell): Shape {
  if (isConnector(cell)) return { id: cell.id, text: '', type: 'line' };
  // In a sequence diagram, messages join the bars that lie on the lifelines.
  const lifeline = lifelineOf(cell);
  if (lifeline && !cell.text) return { ...cell, text: lifeline.text, partOf: lifeline.id };
  const row = cell.parent && isTableRow(cell.parent) ? cell.parent : cell;
  const isRow = isTableRow(row) || (row.style.has('text') && row.parent?.style.get('childLayout') === 'stackLayout');
  if (!isRow) return cell;
  const own = isTableRow(cell) ? textsIn(cell).filter(Boolean).join(CELL_SEPARATOR) : joinParagraphs(cell.text);
  return { ...cell, text: [oneLine(row.parent?.text ?? ''), own].filter(Boolean).join(' > ') };
}

/** UML tells inheritance, aggregation and composition from a plain relation by the shape of a line's end. */
function looksOf({ style }: Cell, isReversed: boolean): string[] {
  const heads = (isReversed ? ['end', 'start'] : ['start', 'end']).flatMap((end, index) => {
    const head = style.get(`${end}Arrow`) ?? '';
    const isHollow = style.get(`${end}Fill`) === '0';
    if (head.startsWith('diamond'))
      return `${isHollow ? 'hollow' : 'filled'} diamond at the ${index ? 'second' : 'first'}`;
    return isHollow && head.startsWith('block') ? 'hollow triangle' : [];
  });
  return [...new Set(style.get('dashed') === '1' ? ['dashed', ...heads] : heads)];
}

function connectorOf(cell: Cell): Connector & { cell: Cell } {
  const { attributes, style } = cell;
  const [start, end] = [style.get('startArrow') ?? 'none', style.get('endArrow') ?? 'classic'];
  const cardinality = [start, end].map((head) => END_MEANINGS.get(head));
  // A link is a double line, which is drawn without heads.
  const [startHead, endHead] = [start, end].map((head) => HEAD.test(head) && style.get('shape') !== 'link');
  // Labels at the ends, such as `1` and `0..*`, go in the order that the ends are written.
  const direction = startHead && !endHead ? -1 : 1;
  const placed = cell.children.toSorted((a, b) => ((a.along ?? 0) - (b.along ?? 0)) * direction);
  const labels = [
    joinParagraphs(cell.text),
    ...placed.flatMap(textsIn),
    cardinality.some(Boolean) ? cardinality.map((each) => each ?? '?').join(' to ') : '',
  ];
  return {
    cell,
    start: attributes.source,
    end: attributes.target,
    startHead,
    endHead,
    looks: looksOf(cell, direction < 0),
    label: labels.filter(Boolean).join(', '),
  };
}
