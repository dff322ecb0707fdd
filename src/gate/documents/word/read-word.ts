import type { DocumentText, Limits, ReadOptions } from '../extraction.ts';
import { openOfficeFile } from '../office/office-file.ts';
import type { Element } from '../office/xml.ts';
import { TextBuilder } from '../text-builder.ts';
import { BlockReader } from './block-reader.ts';

export function readWord(bytes: Uint8Array, limits: Limits, options?: ReadOptions): DocumentText {
  const document = openOfficeFile(bytes, limits);
  const blocks = new BlockReader(document);
  const output = new TextBuilder(limits, options);
  const add = (element: Element) => {
    for (const block of blocks.read([element])) {
      if ('rows' in block) output.table(block);
      else if (!('text' in block)) output.aside(block);
      else if (block.heading) output.heading(block.text, block.heading.level, block.heading.name);
      else output.paragraph(block.text);
    }
  };
  document.read('document', { parent: 'body', each: add });
  return output.finish();
}
