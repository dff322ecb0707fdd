import type { LeftOutKind } from '../../../text/left-out.ts';
import { arrowsOf } from '../diagram/arrows.ts';
import { type Box, centreOf, pointBox } from '../diagram/geometry.ts';
import { Drawing, type DrawnShape } from '../office/drawing.ts';
import type { Part } from '../office/office-file.ts';
import type { Element } from '../office/xml.ts';
import { joinParagraphs } from '../paragraph-breaks.ts';
import { CHECKED, UNCHECKED } from '../runs.ts';
import { cellAddress } from './address.ts';
import { type Control, readControls } from './controls.ts';
import { anchoredBox, type Grid } from './grid.ts';

export interface Position {
  row: number;
  column: number;
}

/** A shape, an arrow or a picture, by the cell at its top left, or the one that a callout points at. */
export type Floating = Position & ({ text: string } | { leftOut: LeftOutKind });

export interface CheckBox extends Position {
  /** Such as `☑Weekly`. */
  text: string;
}

/** The mixed state is drawn grey, and forms use it for a choice that does not apply. */
const MIXED = ' (greyed)';
/** How far the square is from a check box's left edge, in points. */
const MARK_INSET = 6;
/** Positions are rounded on their way through a group's coordinates. */
const ROUNDING = 0.01;

/** What lies over the cells of a sheet, from the top down. */
export function readFloating(sheet: Part, root: Element, grid: Grid): { floating: Floating[]; checkBoxes: CheckBox[] } {
  const drawings = sheet.related('drawing').map((part) => ({ part, root: part.read('wsDr') }));
  const floating = drawings.flatMap((drawing) => drawnItems(drawing.part, drawing.root, grid));
  const roots = drawings.map((drawing) => drawing.root);
  const checkBoxes = new Map<string, CheckBox>();
  for (const control of readControls(sheet, root, roots, grid).values()) {
    const { type, label, state, box } = control;
    if (!box) continue;
    if (type === 'checkbox' || type === 'radio') {
      // A box is often taller than its row and starts in the one above.
      const x = box.x + Math.min(MARK_INSET, box.width / 2);
      const position = { row: grid.rows.indexAt(centreOf(box).y), column: grid.columns.indexAt(x) };
      // Copying cells stacks boxes on one another, and a tick in any of them shows.
      const key = `${position.row} ${position.column} ${label || Math.round(x / MARK_INSET)}`;
      const text = (state === 'on' ? CHECKED : UNCHECKED) + label + (state === 'mixed' ? MIXED : '');
      const below = checkBoxes.get(key)?.text;
      if (!below || (state !== 'off' && !below.startsWith(CHECKED))) checkBoxes.set(key, { ...position, text });
    } else if (label) floating.push({ ...positionOf(box, grid), text: label });
    else if (type !== 'gbox') floating.push({ ...positionOf(box, grid), leftOut: leftOutKind(control) });
  }
  return { floating: floating.sort(inReadingOrder), checkBoxes: [...checkBoxes.values()] };
}

function leftOutKind({ type }: Control): LeftOutKind {
  if (type === 'ole') return 'embedded object';
  return type === 'pict' ? 'picture' : 'form control';
}

export function inReadingOrder(a: Position, b: Position): number {
  return a.row - b.row || a.column - b.column;
}

function positionOf(box: Box | undefined, { rows, columns }: Grid): Position {
  return { row: rows.indexAt((box?.y ?? 0) + ROUNDING), column: columns.indexAt((box?.x ?? 0) + ROUNDING) };
}

function drawnItems(part: Part, root: Element, grid: Grid): Floating[] {
  const drawing = new Drawing(part);
  for (const anchor of root.children) {
    const box = anchoredBox(grid, anchor);
    const first = drawing.shapes.length;
    if (box) drawing.add(anchor, box);
    for (const shape of drawing.shapes.slice(first)) {
      shape.box ??= box;
      const { row, column } = positionOf(shape.box, grid);
      shape.type += ` at ${cellAddress(row, column)}`;
    }
  }
  const { arrows, loose, labels } = arrowsOf(drawing.shapes, drawing.connectors);
  const at = ({ box }: DrawnShape) => positionOf(box, grid);
  const items: Floating[] = [];
  for (const shape of drawing.shapes) {
    const texts = labels.has(shape) ? [] : (shape.nodes ?? [shape.text]);
    for (const text of texts.map(joinParagraphs).filter(Boolean)) {
      // A callout's box often stands beside other rows than the one that it is about.
      if (shape.tip) items.push({ ...positionOf(pointBox(shape.tip), grid), text: `Callout: ${text}` });
      else items.push({ ...at(shape), text });
    }
    if (shape.leftOut) items.push({ ...at(shape), leftOut: shape.leftOut });
  }
  for (const { from, text } of arrows) items.push({ ...at(from), text });
  // Plain lines count too: in a sheet they often join boxes that are drawn with cell borders.
  for (const { shape } of loose) items.push({ ...at(shape), leftOut: 'loose arrow' });
  return items;
}
