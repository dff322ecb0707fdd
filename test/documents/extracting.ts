import { afterAll, expect } from 'vitest';
import { DocumentExtractor } from '../../src/gate/documents/extractor.ts';

export const WORKER = new URL('../../dist/document-worker.js', import.meta.url);

/** An extractor on the bundled worker, closed when the test file ends. */
export function extractorWith(limits = {}) {
  const extractor = new DocumentExtractor(limits, WORKER);
  afterAll(() => extractor.close());
  return extractor;
}

/** Checks what holds for every document, and returns its lines and its outline in short. */
export function checked(extraction) {
  expect(extraction).not.toHaveProperty('problem');
  const lines = extraction.text.split('\n');
  expect(lines.pop()).toBe('');
  expect(lines.join('')).not.toMatch(/[\p{Cc}\u2028\u2029]/u);
  const open = [{ first: 1, last: lines.length }];
  for (const section of extraction.sections) {
    while (open.length > 1 && open.at(-1).last < section.first) open.pop();
    const bounds = [open.at(-1).first, section.first, section.line, section.last, open.at(-1).last];
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    open.push(section);
  }
  return {
    lines,
    outline: extraction.sections.map(({ kind, name, line, last }) => `${name || kind} ${line}-${last}`),
    leftOut: extraction.leftOut.map(({ line, kind, count }) => `${line}: ${count} ${kind}`),
  };
}
