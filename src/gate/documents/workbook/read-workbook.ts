import type { DocumentText, Limits, ReadOptions } from '../extraction.ts';
import { openOfficeFile } from '../office/office-file.ts';
import { child, children, isTrue, prefixed } from '../office/xml.ts';
import { TextBuilder } from '../text-builder.ts';
import { CellValues } from './cell-values.ts';
import { peopleOf } from './comments.ts';
import { readSheet } from './sheet.ts';
import { TitleBlocks } from './title-block.ts';
import { writeSheet } from './write-sheet.ts';

export function readWorkbook(bytes: Uint8Array, limits: Limits, options?: ReadOptions): DocumentText {
  const workbook = openOfficeFile(bytes, limits);
  const root = workbook.read('workbook');
  const values = new CellValues(workbook, isTrue(child(root, 'workbookPr')?.attributes.date1904));
  const people = peopleOf(workbook);
  const titleBlocks = new TitleBlocks();
  const output = new TextBuilder(limits, options);
  for (const entry of children(child(root, 'sheets'), 'sheet')) {
    const { name, state = 'visible' } = entry.attributes;
    if (state !== 'visible') continue;
    const id = prefixed(entry, 'id');
    const part = workbook.linked(id, 'worksheet');
    if (part) writeSheet(output, name, readSheet(part, values, people), titleBlocks);
    else if (workbook.linked(id, 'chartsheet')) {
      output.heading(name);
      output.leaveOut('chart');
    }
  }
  return output.finish();
}
