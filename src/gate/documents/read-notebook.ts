/** Reads a Jupyter notebook as a section for each cell, with its source and its short text outputs. */

import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod/mini';
import { markdownOutline } from '../../outline/markdown.ts';
import { type DocumentText, type Limits, Unreadable } from './extraction.ts';
import { TextBuilder } from './text-builder.ts';

const MAX_OUTPUT_LINES = 30;
const MAX_OUTPUT_CHARACTERS = 2000;
const EMBEDDED_FILE = /(data:[\w.+-]+\/[\w.+-]+;base64,)[\w+/=]+/g;

const Multiline = z.union([z.string(), z.array(z.string())]);
const Output = z.partial(
  z.object({ text: Multiline, data: z.record(z.string(), z.unknown()), ename: z.string(), evalue: z.string() }),
);
const Folding = z.partial(z.object({ source_hidden: z.boolean(), outputs_hidden: z.boolean() }));
const Cell = z.object({
  cell_type: z.string(),
  source: Multiline,
  metadata: z.optional(z.partial(z.object({ jupyter: Folding, collapsed: z.unknown() }))),
  attachments: z.optional(z.nullable(z.record(z.string(), z.unknown()))),
  outputs: z.optional(z.array(Output)),
});
const Notebook = z.union([z.object({ cells: z.array(Cell) }), z.object({ worksheets: z.array(z.unknown()) })]);

export function readNotebook(bytes: Uint8Array, limits: Limits): DocumentText {
  const notebook = Notebook.parse(JSON.parse(new TextDecoder().decode(bytes)));
  if ('worksheets' in notebook) {
    const advice = 'It is in notebook format 3 or older. Open it in Jupyter and save it again.';
    throw new Unreadable({ kind: 'unreadable', problem: 'old-format', advice });
  }
  const output = new TextBuilder(limits);
  for (const [index, cell] of notebook.cells.entries()) {
    output.heading(`Cell ${index + 1} (${cell.cell_type})`);
    const folding = cell.metadata?.jupyter;
    if (!folding?.source_hidden) {
      const lines = linesOf(cell.source);
      output.embed(lines, cell.cell_type === 'markdown' ? markdownOutline(lines.join('\n')) : []);
      for (const _ of Object.keys(cell.attachments ?? {})) output.leaveOut('picture');
    }
    // The format has two keys for collapsed outputs, and the classic Notebook writes only `collapsed`.
    const outputs = folding?.outputs_hidden || cell.metadata?.collapsed === true ? [] : (cell.outputs ?? []);
    for (const _ of outputs.filter(isPicture)) output.leaveOut('picture');
    const results = outputs.filter((result) => !isPicture(result)).flatMap(outputLines);
    if (results.length === 0) continue;
    // All or nothing: a secret that was cut short might no longer be recognised and masked.
    if (results.length > MAX_OUTPUT_LINES || results.join('').length > MAX_OUTPUT_CHARACTERS) {
      output.line('Output: (long, left out)');
    } else output.embed(['Output:', ...results], []);
  }
  return output.finish();
}

/** Beside a picture, the plain text is only a stand-in such as `<Figure size 640x480>`. */
function isPicture({ data = {} }: z.infer<typeof Output>): boolean {
  return Object.keys(data).some((type) => type.startsWith('image/'));
}

function outputLines({ text, data = {}, ename, evalue }: z.infer<typeof Output>): string[] {
  if (ename) return linesOf(`${ename}: ${evalue ?? ''}`);
  const printed = [text ?? Multiline.safeParse(data['text/plain']).data ?? ''].flat().join('');
  // A progress bar redraws its line after each carriage return: only the last state shows.
  return linesOf(printed.split(/\r*\n/).map((line) => `${line.slice(line.trimEnd().lastIndexOf('\r') + 1)}\n`));
}

function linesOf(source: string | string[]): string[] {
  const text = stripVTControlCharacters([source].flat().join('')).replace(EMBEDDED_FILE, '$1…').trimEnd();
  return text ? text.replaceAll('\t', '    ').split(/\r\n?|\n/) : [];
}
