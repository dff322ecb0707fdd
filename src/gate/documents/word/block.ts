import { PARAGRAPH_BREAK } from '../paragraph-breaks.ts';
import { type Aside, CELL_SEPARATOR, type Table } from '../text-builder.ts';

export type Block = { text: string; heading?: { level: number; name: string } } | Table | Aside;

export function textOf(blocks: Block[]): string {
  return blocks
    .flatMap((block) => {
      if ('rows' in block) {
        return block.rows.flatMap(({ cells, nested = [] }) => [
          cells.join(CELL_SEPARATOR),
          ...nested.map((table) => `${table.name}: ${textOf([table])}`),
        ]);
      }
      return 'text' in block ? block.text : [];
    })
    .join(PARAGRAPH_BREAK);
}

export function asidesOf(blocks: Block[]): Aside[] {
  return blocks.flatMap((block) => {
    if ('rows' in block) return block.rows.flatMap(({ asides = [], nested = [] }) => [...asides, ...asidesOf(nested)]);
    return 'text' in block ? [] : block;
  });
}
