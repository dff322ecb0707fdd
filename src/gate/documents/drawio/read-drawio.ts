/** Reads a draw.io diagram as a section for each page, with its shapes and then its arrows. */

import { type Connector, describeArrows, isRule, type Shape } from '../arrows.ts';
import type { DocumentText, Limits } from '../extraction.ts';
import { joinParagraphs, PARAGRAPH_BREAK } from '../inline-text.ts';
import { CELL_SEPARATOR, joinCells, oneLine, TextBuilder } from '../text-builder.ts';
import { type DiagramCell, visibleCells } from './cells.ts';
import { readDiagramPages } from './drawio-file.ts';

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
  for (const { name, model } of readDiagramPages(bytes, limits)) {
    number++;
    output.heading(oneLine(name ?? '') || `Page ${number}`);
    const cells = visibleCells(model);
    const { arrows, loose } = describeArrows(
      cells.map(asEnd),
      inTimeOrder(cells.filter(isConnector), cells).map(readConnector),
    );
    const attached = new Set(arrows.map(({ connector }) => connector.cell));
    const roots = cells.filter(({ parent }) => !parent);
    addShapes(output, roots, '', attached);
    for (const { text } of arrows) output.line(text);
    for (const line of loose) if (!isRule(line)) output.leaveOut('loose arrow');
  }
  return output.finish();
}

const isConnector = ({ attributes }: DiagramCell) => attributes.edge === '1';

/** A table's row is a cell whose children are the table's cells. */
function isTableRow(cell: DiagramCell): boolean {
  return cell.parent?.style.get('childLayout') === 'tableLayout' || cell.style.get('shape') === 'tableRow';
}

function textsIn(cell: DiagramCell): string[] {
  return [joinParagraphs(cell.text), ...cell.children.flatMap(textsIn)];
}

/** From the top down, with the contents of a container indented under its name. */
function addShapes(output: TextBuilder, cells: DiagramCell[], indent: string, attached: Set<DiagramCell>): void {
  const ordered = cells.toSorted((a, b) => (a.box?.y ?? 0) - (b.box?.y ?? 0) || (a.box?.x ?? 0) - (b.box?.x ?? 0));
  for (const cell of ordered.filter((each) => !attached.has(each))) {
    if (isTableRow(cell)) {
      const line = joinCells(textsIn(cell).slice(oneLine(cell.text) ? 0 : 1));
      if (line) output.line(indent + line.trim());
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

/** A cell as the end of an arrow. A row is named with its table or class, since many rows share a name such as `id`. */
function asEnd(cell: DiagramCell): Shape {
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
function looksOf({ style }: DiagramCell, isReversed: boolean): string[] {
  const heads = (isReversed ? ['end', 'start'] : ['start', 'end']).flatMap((end, index) => {
    const head = style.get(`${end}Arrow`) ?? '';
    const isHollow = style.get(`${end}Fill`) === '0';
    if (head.startsWith('diamond'))
      return `${isHollow ? 'hollow' : 'filled'} diamond at the ${index ? 'second' : 'first'}`;
    return isHollow && head.startsWith('block') ? 'hollow triangle' : [];
  });
  return [...new Set(style.get('dashed') === '1' ? ['dashed', ...heads] : heads)];
}

function readConnector(cell: DiagramCell): Connector & { cell: DiagramCell } {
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

/** The lifeline that a cell is, or lies on as a bar. */
function lifelineOf(cell: DiagramCell | undefined): DiagramCell | undefined {
  return !cell || cell.type === 'umlLifeline' ? cell : lifelineOf(cell.parent);
}

/** A sequence diagram is read downwards, but the file lists its messages as they were drawn. Other lines go first. */
function inTimeOrder(connectors: DiagramCell[], cells: DiagramCell[]): DiagramCell[] {
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const heightOf = ({ attributes, style, bendY }: DiagramCell) => {
    const ends = [byId.get(attributes.source), byId.get(attributes.target)];
    if (!ends.some(lifelineOf)) return Number.MIN_SAFE_INTEGER;
    const [exit, entry] = ['exitY', 'entryY'].map((key, index) => {
      const box = ends[index]?.box;
      return box && style.has(key) ? box.y + box.height * Number(style.get(key)) : undefined;
    });
    // With no fixed point, a message runs level where both ends have begun.
    return exit ?? entry ?? bendY ?? Math.max(...ends.map((end) => end?.box?.y ?? 0));
  };
  return connectors
    .map((connector) => ({ connector, height: heightOf(connector) }))
    .sort((a, b) => a.height - b.height)
    .map(({ connector }) => connector);
}
