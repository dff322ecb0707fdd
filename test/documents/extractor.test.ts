import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DocumentExtractor } from '../../src/gate/documents/extractor.ts';
import { isDocument, oldFormatAdvice } from '../../src/gate/documents/formats.ts';
import { docx, officeFile, pdf, xlsx } from './build-files.ts';
import { checked, extractorWith, WORKER } from './extracting.ts';
import { dataPath } from './libreoffice.ts';

const MEBIBYTE = 2 ** 20;
const data = (name) => readFileSync(dataPath(name));
const extractor = extractorWith();
const HELLO = docx('<w:p><w:r><w:t>hello</w:t></w:r></w:p>');

test('formats are known by their extension, in any case', () => {
  const names = ['a.XLSX', 'a.xlsm', 'a.Xls', 'b/a.Docx', 'a.pptx', 'a.pdf', 'a.ipynb'];
  expect([...names, 'pdf', 'a.pdf/b', 'a.doc', 'a.constructor'].filter(isDocument)).toEqual(names);
  expect(['a.DOC', 'a.ppt'].map((name) => oldFormatAdvice(name).slice(-6))).toEqual(['.docx.', '.pptx.']);
  expect(oldFormatAdvice('a.xlsx')).toBeUndefined();
});

describe('a file that cannot be read', () => {
  // A real OLE container, with a stream renamed to the one in which Office keeps an encrypted package.
  const encrypted = data('workbook.xls');
  encrypted.write('EncryptedPackage\0', encrypted.indexOf('Workbook', 0, 'utf16le'), 'utf16le');
  const entities = '<!DOCTYPE d [<!ENTITY e "text">]><w:document><w:body>&e;</w:body></w:document>';

  test.each([
    ['a.xlsx', 'encrypted', encrypted],
    ['a.pdf', 'encrypted', data('encrypted.pdf')],
    ['a.doc', 'old-format', data('workbook.xls')],
    ['renamed.docx', 'old-format', data('workbook.xls')],
    ['empty.docx', 'corrupt', new Uint8Array()],
    ['empty.pdf', 'corrupt', new Uint8Array()],
    ['cut.pptx', 'corrupt', data('slides.pptx').subarray(0, 9000)],
    ['word.xlsx', 'corrupt', data('word.docx')],
    ['entities.docx', 'corrupt', officeFile('d.xml', { 'd.xml': entities })],
  ])('%s is %s, and the next file is read', async (path, problem, bytes) => {
    const [refused, next] = await Promise.all([extractor.extract(path, bytes), extractor.extract('a.docx', HELLO)]);
    expect(refused).toEqual({ kind: 'unreadable', problem, advice: expect.stringMatching(/save/i) });
    expect(next).toEqual({ kind: 'text', text: 'hello\n', sections: [], leftOut: [] });
  });

  test.each(['workbook.xlsx', 'word.docx', 'slides.pptx', 'pages.pdf'])('damage to %s never throws', async (name) => {
    const damage = fc.array(fc.tuple(fc.nat(data(name).length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const bytes = data(name);
      for (const [at, value] of changes) bytes[at] = value;
      const extraction = await extractor.extract(name, bytes);
      if ('problem' in extraction) expect(extraction.problem).toBe('corrupt');
      else checked(extraction);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

describe('limits', () => {
  const repeated = () =>
    xlsx({ strings: `<si><t>${'a'.repeat(30_000)}</t></si>`, rows: '<row><c t="s"><v>0</v></c></row>'.repeat(100) });

  test.each([
    ['unpacks to more than 1 MiB', { unpackedBytes: MEBIBYTE }, 'a.docx', () => docx(' '.repeat(2 * MEBIBYTE))],
    ['holds more than 1,000,000 characters', { textCharacters: 1e6 }, 'a.xlsx', repeated],
    [
      'needs more than 96 MiB of memory',
      { memoryBytes: 96 * MEBIBYTE },
      'a.pdf',
      () => pdf(Buffer.alloc(256 * MEBIBYTE)),
    ],
    [
      'needs more than 64 MiB of memory',
      { memoryBytes: 64 * MEBIBYTE },
      'a.docx',
      () => docx(`<w:p>${'<a/>'.repeat(3e6)}</w:p>`),
    ],
  ])('a file that %s costs only itself', async (advice, limits, path, bytes) => {
    const limited = new DocumentExtractor(limits, WORKER);
    expect(await limited.extract(path, bytes())).toEqual({
      kind: 'unreadable',
      problem: 'too-costly',
      advice: expect.stringContaining(advice),
    });
    expect(await limited.extract('a.docx', HELLO)).toHaveProperty('text', 'hello\n');
    await limited.close();
  });

  test('a file that takes too long is given up', async () => {
    const hurried = new DocumentExtractor({ milliseconds: 1 }, WORKER);
    expect(await hurried.extract('a.pdf', data('pages.pdf'))).toHaveProperty(
      'advice',
      expect.stringContaining('0.001 s'),
    );
  });

  test('a zip that understates its size is not unpacked past it', async () => {
    const zip = Buffer.from(docx(' '.repeat(8 * MEBIBYTE)));
    const centralEntry = zip.lastIndexOf('word/document.xml') - 46;
    zip.writeUInt32LE(100, centralEntry + 24);
    expect(await extractor.extract('a.docx', zip)).toHaveProperty('problem', 'corrupt');
  });
});

test("the caller's bytes stay usable", async () => {
  const bytes = data('pages.pdf');
  await extractor.extract('a.pdf', bytes);
  expect(bytes.equals(data('pages.pdf'))).toBe(true);
});

test('a missing worker is an error, not a corrupt file', async () => {
  const broken = new DocumentExtractor({}, new URL('./missing.js', WORKER));
  await expect(broken.extract('a.docx', HELLO)).rejects.toThrow('Cannot start the document reader');
});

test("the worker's output goes nowhere, and an idle worker does not keep the process alive", () => {
  const noisy = `import { parentPort } from 'node:worker_threads';
    parentPort.on('message', () => { console.log('noise'); setTimeout(() => parentPort.postMessage({ text: 'done' }), 50); });`;
  const script = `import { DocumentExtractor } from '${new URL('../../src/gate/documents/extractor.ts', import.meta.url)}';
    const worker = new URL(${JSON.stringify(`data:text/javascript,${encodeURIComponent(noisy)}`)});
    console.log((await new DocumentExtractor({}, worker).extract('a.pdf', new Uint8Array())).text);`;
  const options = { input: script, encoding: 'utf8', timeout: 20_000 };
  expect(execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module'], options)).toBe('done\n');
});
