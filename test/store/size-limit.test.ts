import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SizeLimit } from '../../src/indexer/shard-plan.ts';
import { MAX_FILE_BYTES, MAX_INDEX_BYTES, MAX_INDEX_FILES } from '../../src/limits.ts';
import { sandbox } from '../support/sandbox.ts';

// The files are sparse, which on Windows they would not be.
test.skipIf(process.platform === 'win32')('too much text is refused unread, and the index stays as it was', () => {
  const box = sandbox({ 'small/a.md': 'a' }).build('small');
  const before = box.indexBytes();
  for (let file = 0; file <= MAX_INDEX_BYTES / MAX_FILE_BYTES; file++) {
    truncateSync(box.write({ [`dumps/${file}.sql`]: '' }).path(`dumps/${file}.sql`), MAX_FILE_BYTES);
  }
  box.config({ dumps: { root: 'dumps', maxFileBytes: MAX_FILE_BYTES }, small: { root: 'small' } });
  const { status, stderr } = box.run('build');
  expect(status).toBe(1);
  expect(stderr).toMatch(/over 16 GB of text.*largest so far is dumps.*several indexes/);
  expect(box.indexBytes().equals(before)).toBe(true);
});

test('files are counted across projects, up to the limit exactly', () => {
  const plan = (count) => ({ record: { name: 'p' }, files: Array(count).fill({ from: { kind: 'shard' }, bytes: 1 }) });
  const limit = new SizeLimit();
  for (let project = 0; project < 10; project++) limit.add(plan(MAX_INDEX_FILES / 10));
  expect(() => limit.add(plan(1))).toThrow('over 1,500,000 files');
});
