import { expect, test } from 'vitest';
import { checked, extractorWith } from './extracting.ts';

const extractor = extractorWith();
const extract = (notebook) => extractor.extract('a.ipynb', Buffer.from(`\ufeff${JSON.stringify(notebook)}`));
const read = async (...cells) => checked(await extract({ nbformat: 4, cells }));
const code = (source, ...outputs) => ({ cell_type: 'code', metadata: {}, source, outputs });

test('Markdown headings nest in their cell, and comments in code are not headings', async () => {
  const markdown = {
    cell_type: 'markdown',
    source: ['# 集計\r\n', '\r\n', '## 月次\n', '![図](data:image/png;base64,AAAA)'],
  };
  const { lines, outline } = await read(code(['# total\n', 'if x:\n', '\ty()\n']), markdown);
  expect(lines.slice(0, 5)).toEqual(['Cell 1 (code)', '# total', 'if x:', '    y()', 'Cell 2 (markdown)']);
  expect(lines.at(-1)).toBe('![図](data:image/png;base64,…)');
  expect(outline).toEqual(['Cell 1 (code) 1-4', 'Cell 2 (markdown) 5-9', '集計 6-9', '月次 8-9']);
});

test('short text outputs are kept as they were last shown; images and tracebacks are not', async () => {
  const { lines } = await read(
    code(
      'run()',
      { output_type: 'stream', text: ['10%\r', '\u001b[32m100%\u001b[0m\r\n'] },
      { output_type: 'execute_result', data: { 'text/plain': ['42'], 'text/html': '<b>42</b>' } },
      { output_type: 'display_data', data: { 'text/plain': '<Figure>', 'image/png': 'AAAA' } },
      { output_type: 'error', ename: 'KeyError', evalue: "'tax'", traceback: ['no'] },
    ),
  );
  expect(lines).toEqual(['Cell 1 (code)', 'run()', 'Output:', '100%', '42', "KeyError: 'tax'"]);
});

test('long outputs and folded parts are left out', async () => {
  const folded = {
    ...code('no', { text: 'no' }),
    metadata: { jupyter: { source_hidden: true, outputs_hidden: true } },
  };
  const { lines } = await read(code('dump()', { text: 'row\n'.repeat(31) }), folded);
  expect(lines).toEqual(['Cell 1 (code)', 'dump()', 'Output: (long, left out)', 'Cell 2 (code)']);
});

test('outputs that the classic Notebook collapsed are left out, and pictures are counted', async () => {
  const collapsed = { ...code('a()', { text: 'no' }), metadata: { collapsed: true } };
  const { lines, leftOut } = await read(collapsed, code('plot()', { data: { 'image/png': 'AAAA' } }));
  expect([lines, leftOut]).toEqual([['Cell 1 (code)', 'a()', 'Cell 2 (code)', 'plot()'], ['4: 1 picture']]);
});

test('an empty Markdown cell is only its name', async () => {
  expect((await read({ cell_type: 'markdown', source: [] })).outline).toEqual(['Cell 1 (markdown) 1-1']);
});

test('other JSON is refused', async () => {
  expect(await extract({ nbformat: 3, worksheets: [] })).toMatchObject({ problem: 'old-format' });
  expect(await extract({ cells: 1 })).toMatchObject({ problem: 'corrupt' });
});
