/** Reads a PowerPoint file as a section for each visible slide, with its text, tables, arrows and notes. */

import { describeArrows, isRule } from './arrows.ts';
import { blankMentions, withoutPeople } from './comment-authors.ts';
import type { DocumentText, Limits, ReadOptions } from './extraction.ts';
import { joinParagraphs } from './inline-text.ts';
import { Drawing } from './office/drawing.ts';
import { drawingFill, readTheme, type Theme } from './office/fills.ts';
import { openOfficeFile, type Part } from './office/office-file.ts';
import { type GridCell, type GridRow, layOutTable } from './office/office-tables.ts';
import { bodyText } from './office/office-text.ts';
import { child, children, type Element, isTrue, prefixed } from './office/xml.ts';
import { oneLine, TextBuilder } from './text-builder.ts';

const TITLES = ['title', 'ctrTitle'];
const PAGE_FURNITURE = ['sldNum', 'dt', 'ftr', 'hdr'];

export function readSlides(bytes: Uint8Array, limits: Limits, options?: ReadOptions): DocumentText {
  const presentation = openOfficeFile(bytes, limits);
  const output = new TextBuilder(limits, options);
  const people = [
    ...presentation.related('commentAuthors').map((part) => part.read('cmAuthorLst')),
    ...presentation.related('authors').map((part) => part.read('authorLst')),
  ].flatMap((list) => list.children.map(({ attributes }) => attributes.name));
  const theme = readTheme(presentation);
  const entries = children(child(presentation.read('presentation'), 'sldIdLst'), 'sldId');
  for (const [index, entry] of entries.entries()) {
    const part = presentation.linked(prefixed(entry, 'id'), 'slide');
    // A hidden slide keeps its number, as it does in PowerPoint.
    if (part) addSlide(output, part, index + 1, people, theme);
  }
  return output.finish();
}

function addSlide(output: TextBuilder, part: Part, number: number, people: string[], theme: Theme): void {
  const slide = part.read('sld');
  if (!isTrue(slide.attributes.show ?? '1')) return;
  const { shapes, connectors } = readShapes(slide, part);
  const titleShape = shapes.find(({ element }) => TITLES.includes(placeholderType(element)));
  const title = oneLine(titleShape?.text ?? '');
  output.heading(title ? `Slide ${number}: ${title}` : `Slide ${number}`);
  for (const comment of commentsOn(part)) output.aside({ kind: 'comment', comment: withoutPeople(comment, people) });
  for (const _ of children(child(slide, 'cSld', 'controls'), 'control')) output.leaveOut('form control');
  // A title or a body is never an arrow's label.
  for (const shape of shapes) if (placeholderType(shape.element)) shape.isBareText = false;
  const { arrows, loose, labels } = describeArrows(
    shapes,
    connectors.filter((line) => !isRule(line)),
  );
  for (const shape of shapes) {
    const table = child(shape.element, 'graphic', 'graphicData', 'tbl');
    if (table) output.table(layOutTable(tableRows(table, theme)));
    else if (shape !== titleShape && !labels.has(shape)) output.paragraph(shape.text);
    if (shape.leftOut) output.leaveOut(shape.leftOut);
  }
  for (const { text } of arrows) output.line(text);
  for (const _ of loose) output.leaveOut('loose arrow');
  for (const { text } of part.related('notesSlide').flatMap((notes) => readShapes(notes.read('notes'), notes).shapes)) {
    for (const line of text.split('\n')) if (oneLine(line)) output.line(`Notes: ${line}`);
  }
}

function readShapes(slide: Element, part: Part): Pick<Drawing, 'shapes' | 'connectors'> {
  const drawing = new Drawing(part);
  drawing.add(child(slide, 'cSld', 'spTree'));
  const shapes = drawing.shapes.filter(({ element }) => !PAGE_FURNITURE.includes(placeholderType(element)));
  return { shapes, connectors: drawing.connectors };
}

function placeholderType(shape: Element): string {
  const placeholder = child(shape, 'nvSpPr', 'nvPr', 'ph');
  return placeholder ? (placeholder.attributes.type ?? 'obj') : '';
}

/** The older form of a comment has plain `text`. The threaded form has a text body, and replies. */
function commentsOn(slide: Part): string[] {
  return slide
    .related('comments')
    .flatMap((part) => children(part.read('cmLst'), 'cm'))
    .flatMap((comment) => [comment, ...children(child(comment, 'replyLst'), 'reply')])
    .map((post) => {
      blankMentions(post);
      return child(post, 'text')?.text ?? bodyText(child(post, 'txBody'));
    });
}

/** Every row lists every column. A cell under a merge may keep old text, which is not shown. */
function tableRows(table: Element, theme: Theme): GridRow[] {
  const above: Pick<GridCell, 'text' | 'fill'>[] = [];
  return children(table, 'tr').map((row) => {
    const cells: GridCell[] = [];
    for (const [start, cell] of children(row, 'tc').entries()) {
      const last = cells.at(-1);
      if (last && isTrue(cell.attributes.hMerge)) last.end++;
      else {
        const isRepeated = isTrue(cell.attributes.vMerge);
        if (!isRepeated) {
          const text = joinParagraphs(bodyText(child(cell, 'txBody')));
          above[start] = { text, fill: drawingFill(child(cell, 'tcPr'), theme) };
        }
        cells.push({ start, end: start + 1, ...(above[start] ?? { text: '' }), isRepeated });
      }
    }
    return { cells };
  });
}
