import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';

/** What a translation leaves as it is: headings' levels, list items, each table's rows, commands, code and versions. */
function skeleton(page) {
  const sections = [];
  for (const token of new MarkdownIt().parse(readFileSync(join(REPOSITORY, page), 'utf8'), {})) {
    if (token.type === 'heading_open') sections.push({ level: token.tag, blocks: [], literals: new Set() });
    const { blocks, literals } = sections.at(-1);
    if (['table_open', 'tr_open', 'list_item_open'].includes(token.type)) blocks.push(token.tag);
    if (token.type === 'fence') blocks.push(token.content.replace(/ +# .*/g, ''));
    for (const { type, content } of token.children ?? []) {
      for (const literal of type === 'code_inline' ? [content] : (content.match(/\d[\d.]*\d/g) ?? []))
        literals.add(literal);
    }
  }
  return sections;
}

test.each(fastGlob.sync('docs/*.ja.md', { cwd: REPOSITORY }))('%s is in step with the English page', (page) => {
  expect(skeleton(page)).toEqual(skeleton(page.replace('.ja.md', '.md')));
});
