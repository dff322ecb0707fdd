import { expect } from 'vitest';
import { buildOutline } from '../../src/outline/file-outline.ts';
import { violation } from './violation.ts';

/** The outline of a sample that starts with a line break, as `name first-last`, with `@line` where that is not first. */
export function summary(path, sample) {
  const text = sample.slice(1);
  const sections = buildOutline(path, text);
  expect(violation(sections, text)).toBeUndefined();
  return sections
    .map(({ name, first, line, last }) => `${name} ${first}-${last}${line === first ? '' : `@${line}`}`)
    .join(' | ');
}
