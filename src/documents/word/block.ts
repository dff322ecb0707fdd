import type { Aside, Table } from '../text-builder.ts';

export type Block = { text: string; heading?: { level: number; name: string } } | Table | Aside;

export function textOf(blocks: Block[]): string {
  return blocks
    .flatMap((block) => {
      if ('rows' in block) return block.rows.map(({ cells }) => cells.join(' | '));
      return 'text' in block ? block.text : [];
    })
    .join('\n');
}

export function asidesOf(blocks: Block[]): Aside[] {
  return blocks.flatMap((block) => {
    if ('rows' in block) return block.rows.flatMap(({ asides = [] }) => asides);
    return 'text' in block ? [] : block;
  });
}
