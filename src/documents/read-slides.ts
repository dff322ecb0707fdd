import type { DocumentText, Limits } from './extraction.ts';
import { bodyText, shapeTexts, visibleShapes } from './office/drawing.ts';
import { openOfficeFile, type Part } from './office/office-file.ts';
import { child, children, type Element, isTrue, prefixed } from './office/xml.ts';
import { oneLine, TextBuilder } from './text-builder.ts';

const TITLES = ['title', 'ctrTitle'];
const PAGE_FURNITURE = ['sldNum', 'dt', 'ftr', 'hdr'];

export function readSlides(bytes: Uint8Array, limits: Limits): DocumentText {
  const presentation = openOfficeFile(bytes, limits);
  const output = new TextBuilder(limits);
  const entries = children(child(presentation.read('presentation'), 'sldIdLst'), 'sldId');
  for (const [index, entry] of entries.entries()) {
    const part = presentation.linked(prefixed(entry, 'id'), 'slide');
    // A hidden slide keeps its number, as it does in PowerPoint.
    if (part) addSlide(output, part, index + 1);
  }
  return output.finish();
}

function addSlide(output: TextBuilder, part: Part, number: number): void {
  const slide = part.read('sld');
  if (!isTrue(slide.attributes.show ?? '1')) return;
  const shapes = contentShapes(slide);
  const titleShape = shapes.find((shape) => TITLES.includes(placeholderType(shape)));
  const title = oneLine(bodyText(child(titleShape, 'txBody')));
  output.heading(title ? `Slide ${number}: ${title}` : `Slide ${number}`);
  for (const shape of shapes) {
    const table = child(shape, 'graphic', 'graphicData', 'tbl');
    if (table) output.table(tableRows(table));
    else if (shape !== titleShape) output.paragraph(shapeTexts(shape, part).join('\n'));
  }
  for (const shape of part.related('notesSlide').flatMap((notes) => contentShapes(notes.read('notes')))) {
    for (const line of bodyText(child(shape, 'txBody')).split('\n')) if (oneLine(line)) output.line(`Notes: ${line}`);
  }
}

function contentShapes(slide: Element): Element[] {
  return visibleShapes(child(slide, 'cSld', 'spTree')).filter(
    (shape) => !PAGE_FURNITURE.includes(placeholderType(shape)),
  );
}

function placeholderType(shape: Element): string {
  return child(shape, 'nvSpPr', 'nvPr', 'ph')?.attributes.type ?? '';
}

/** Every row lists every column. A cell under a merge may keep old text, which is not shown. */
function tableRows(table: Element): string[][] {
  let above: string[] = [];
  return children(table, 'tr').map((row) => {
    const cells = children(row, 'tc');
    above = cells.map((cell, column) => {
      if (isTrue(cell.attributes.hMerge)) return '';
      return isTrue(cell.attributes.vMerge) ? (above[column] ?? '') : bodyText(child(cell, 'txBody'));
    });
    const isTitle = cells.slice(1).every((cell) => isTrue(cell.attributes.hMerge));
    return isTitle ? above.slice(0, 1) : above;
  });
}
