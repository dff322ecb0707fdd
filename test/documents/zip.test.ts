import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { listZip, unpack } from '../../src/sources/zip.ts';

const TEXT = 'text '.repeat(100);
const unpacked = (zip) =>
  listZip(Buffer.from(zip)).map((entry) => [entry.name, unpack(Buffer.from(zip), entry).toString()]);

test.each([0, 9])('entries packed at level %i are read, also before a comment', (level) => {
  const zip = zipSync({ '設計.xml': Buffer.from(TEXT), empty: Buffer.alloc(0) }, { level });
  expect(unpacked([...zip, ...Buffer.from('comment')])).toEqual([
    ['設計.xml', TEXT],
    ['empty', ''],
  ]);
});

test('a small zip in the Zip64 form is read', () => {
  const numbers = (...values) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const extra = { 2: Buffer.from('other'), 3: numbers(TEXT.length, 0) };
  const zip = Buffer.from(zipSync({ a: [Buffer.from(TEXT), { extra }] }));
  const [entry, end] = [zip.indexOf('PK\x01\x02'), zip.length - 22];
  // fflate does not write a field under Zip64's id.
  zip[zip.lastIndexOf('other') + 5] = 1;
  for (const at of [entry + 24, entry + 42, end + 16]) zip.writeUInt32LE(0xffff_ffff, at);
  const directoryEnd = [Buffer.from('PK\x06\x06'), numbers(44), Buffer.alloc(12), numbers(1, 1, end - entry, entry)];
  const locator = [Buffer.from('PK\x06\x07\0\0\0\0'), numbers(end), Buffer.from([1, 0, 0, 0])];
  expect(unpacked(Buffer.concat([zip.subarray(0, end), ...directoryEnd, ...locator, zip.subarray(end)]))).toEqual([
    ['a', TEXT],
  ]);
});

test.each([
  ['a size that it cannot have', 24, 2 ** 30],
  ['less than it holds', 24, 10],
  ['packed bytes past the end', 20, 2 ** 20],
  ['another checksum than its content has', 16, 1],
  ['an unknown method', 10, 99],
])('an entry that declares %s is refused', (_, field, value) => {
  const zip = Buffer.from(zipSync({ a: Buffer.from(TEXT) }));
  zip.writeUInt32LE(value, zip.indexOf('PK\x01\x02') + field);
  expect(() => unpacked(zip)).toThrow();
});

test('a name that is damaged in the directory is noticed', () => {
  const zip = Buffer.from(zipSync({ 'sheet1.xml': Buffer.from('<a/>') }));
  zip.write('x', zip.lastIndexOf('sheet1.xml'));
  expect(() => listZip(zip)).toThrow('two names');
});
