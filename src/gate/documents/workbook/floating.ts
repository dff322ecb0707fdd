/** Reads what lies over the cells of a sheet: shapes, form controls and comments. */

import { decodeXML } from 'entities/decode';
import type { LeftOutKind } from '../../../text/left-out.ts';
import { describeArrows } from '../arrows.ts';
import { MENTION, withoutPeople } from '../comment-authors.ts';
import { type Box, centreOf, pointBox } from '../geometry.ts';
import { CHECKED, joinParagraphs, UNCHECKED } from '../inline-text.ts';
import { Drawing, type DrawnShape } from '../office/drawing.ts';
import type { Part } from '../office/office-file.ts';
import { bodyText } from '../office/office-text.ts';
import { child, children, descendants, type Element, prefixed } from '../office/xml.ts';
import { oneLine } from '../text-builder.ts';
import { unescaped } from './cell-values.ts';
import { anchoredBox, boxBetween, cellAddress, type Grid, parseArea } from './sheet-grid.ts';

interface CellPosition {
  row: number;
  column: number;
}

/** A shape, an arrow or a picture, by the cell at its top left, or the one that a callout points at. */
export type Floating = CellPosition & ({ kind: 'text'; text: string } | { kind: 'left-out'; leftOut: LeftOutKind });

export interface CheckBox extends CellPosition {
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
    } else if (label) floating.push({ kind: 'text', ...positionOf(box, grid), text: label });
    else if (type !== 'gbox')
      floating.push({ kind: 'left-out', ...positionOf(box, grid), leftOut: kindOfControl(control) });
  }
  return { floating: floating.sort(inReadingOrder), checkBoxes: [...checkBoxes.values()] };
}

function kindOfControl({ type }: Control): LeftOutKind {
  if (type === 'ole') return 'embedded object';
  return type === 'pict' ? 'picture' : 'form control';
}

export function inReadingOrder(a: CellPosition, b: CellPosition): number {
  return a.row - b.row || a.column - b.column;
}

function positionOf(box: Box | undefined, { rows, columns }: Grid): CellPosition {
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
  const { arrows, loose, labels } = describeArrows(drawing.shapes, drawing.connectors);
  const at = ({ box }: DrawnShape) => positionOf(box, grid);
  const items: Floating[] = [];
  for (const shape of drawing.shapes) {
    const texts = labels.has(shape) ? [] : (shape.nodes ?? [shape.text]);
    for (const text of texts.map(joinParagraphs).filter(Boolean)) {
      // A callout's box often stands beside other rows than the one that it is about.
      if (shape.tip) items.push({ kind: 'text', ...positionOf(pointBox(shape.tip), grid), text: `Callout: ${text}` });
      else items.push({ kind: 'text', ...at(shape), text });
    }
    if (shape.leftOut) items.push({ kind: 'left-out', ...at(shape), leftOut: shape.leftOut });
  }
  for (const { from, text } of arrows) items.push({ kind: 'text', ...at(from), text });
  // Plain lines count too: in a sheet they often join boxes that are drawn with cell borders.
  for (const { shape } of loose) items.push({ kind: 'left-out', ...at(shape), leftOut: 'loose arrow' });
  return items;
}

/** A form control, or an object that Excel keeps in the same way. */
interface Control {
  /** In lower case: `checkbox`, `radio`, `button`, `drop`, `activex`, `ole` and others. */
  type: string;
  label: string;
  state: 'on' | 'off' | 'mixed';
  /** Absent if it is hidden. */
  box?: Box;
}

const POINTS_PER_PIXEL = 0.75;
const CONTROL_STATES: Record<string, Control['state']> = { 1: 'on', Checked: 'on', 2: 'mixed', Mixed: 'mixed' };

/**
 * The visible controls of a sheet, by shape id. Excel 2007 writes them only in VML. Later versions also list them in
 * the sheet, with the state in a part of its own and the label in a hidden shape of the drawing.
 */
function readControls(sheet: Part, root: Element, drawings: Element[], grid: Grid): Map<string, Control> {
  const controls = new Map(sheet.related('vmlDrawing').flatMap((part) => vmlControls(part.text(), grid)));
  const listed = [...children(child(root, 'controls'), 'control'), ...children(child(root, 'oleObjects'), 'oleObject')];
  const shapes = listed.length > 0 ? drawings.flatMap((drawing) => descendants(drawing, 'sp')) : [];
  const shapeById = new Map(shapes.map((shape) => [child(shape, 'nvSpPr', 'cNvPr')?.attributes.id, shape]));
  for (const element of listed) {
    const id = element.attributes.shapeId;
    const legacy = controls.get(id);
    if (legacy && !legacy.box) continue;
    const settings = sheet.linked(prefixed(element, 'id'), 'ctrlProp')?.read('formControlPr').attributes;
    const [anchor] = descendants(element, 'anchor');
    controls.set(id, {
      type: settings?.objectType?.toLowerCase() ?? (element.name === 'control' ? 'activex' : 'ole'),
      label: oneLine(bodyText(child(shapeById.get(id), 'txBody'))) || (legacy?.label ?? ''),
      state: CONTROL_STATES[settings?.checked ?? ''] ?? 'off',
      box: anchor ? anchoredBox(grid, anchor) : (legacy?.box ?? { x: 0, y: 0, width: 0, height: 0 }),
    });
  }
  return controls;
}

/** Excel's VML has HTML in it, such as a bare `<br>`, so an XML parser would refuse it. */
function vmlControls(vml: string, grid: Grid): [string, Control][] {
  return vml.split(/<\w+:shape\s/).flatMap((shape, index): [string, Control][] => {
    const type = /\bObjectType=["'](\w+)/.exec(shape)?.[1].toLowerCase();
    if (!type || type === 'note') return [];
    const content = (name: string) => shape.split(new RegExp(`</?\\w+:${name}\\b[^<>]*>`), 2)[1];
    const [left, across, top, down, right, toAcross, bottom, toDown] = (content('Anchor') ?? '')
      .split(',')
      .map((value, at) => Number(value) * (at % 2 === 1 ? POINTS_PER_PIXEL : 1));
    const isShown = toDown >= 0 && !/visibility:\s*hidden/.test(shape.slice(0, shape.indexOf('>')));
    const markup = (content('textbox') ?? '').replace(/(?:[ \t\r\n]|<br\s*\/?>)+/g, ' ');
    const control: Control = {
      type,
      label: oneLine(decodeXML(markup.replace(/<[^<>]*>/g, ''))),
      state: CONTROL_STATES[content('Checked')?.trim() ?? ''] ?? 'off',
      box: isShown ? boxBetween(grid, [left, across, top, down], [right, toAcross, bottom, toDown]) : undefined,
    };
    return [[/_x0000_s(\d+)/.exec(shape)?.[1] ?? `vml ${index}`, control]];
  });
}

export interface CellComment extends CellPosition {
  text: string;
}

/** The names of those who wrote, or are mentioned in, a workbook's threaded comments. */
export function readPeople(workbook: Part): string[] {
  const people = workbook.related('person').flatMap((part) => children(part.read('personList'), 'person'));
  return people.map(({ attributes }) => attributes.displayName);
}

/** The notes and threaded comments on a sheet's visible cells, from the top down. */
export function readComments(sheet: Part, grid: Grid, people: string[]): CellComment[] {
  const posts = sheet
    .related('threadedComment')
    .flatMap((part) => children(part.read('ThreadedComments'), 'threadedComment'))
    .map((post) => ({ ref: post.attributes.ref, text: withoutPeople(postText(post), people) }));
  // For older programs, each thread is copied into a note, with its mentions spelt out.
  const threaded = new Set(posts.map(({ ref }) => ref));
  const notes = sheet.related('comments').flatMap((part) => {
    const root = part.read('comments');
    const names = [...people, ...children(child(root, 'authors'), 'author').map(({ text }) => text)];
    return children(child(root, 'commentList'), 'comment')
      .filter(({ attributes }) => !threaded.has(attributes.ref))
      .map((note) => ({ ref: note.attributes.ref, text: withoutPeople(noteText(child(note, 'text')), names) }));
  });
  return [...notes, ...posts]
    .flatMap(({ ref, text }) => {
      const cell = parseArea(ref);
      if (!cell || grid.rows.isHidden(cell.top) || grid.columns.isHidden(cell.left)) return [];
      return { row: cell.top, column: cell.left, text };
    })
    .sort(inReadingOrder);
}

function postText(post: Element): string {
  let text = child(post, 'text')?.text ?? '';
  const mentions = children(child(post, 'mentions'), 'mention').map(({ attributes }) => attributes);
  for (const { startIndex, length } of mentions.sort((a, b) => Number(b.startIndex) - Number(a.startIndex))) {
    text = text.slice(0, Number(startIndex)) + MENTION + text.slice(Number(startIndex) + Number(length));
  }
  return unescaped(text);
}

/** Excel opens a note with its author's name in bold, which stays there when the list of authors is anonymised. */
function noteText(body: Element | undefined): string {
  const runs = children(body, 'r');
  const texts = [body, ...runs].map((holder) => unescaped(child(holder, 't')?.text ?? ''));
  const opensInBold = !texts[0] && child(runs[0], 'rPr', 'b');
  return opensInBold ? texts.join('').replace(/^[^:\n]{1,80}:(?=\s|$)/, '') : texts.join('');
}
