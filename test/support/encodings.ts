import Encoding from 'encoding-japanese';

const japanese = (to) => (text) => Buffer.from(Encoding.convert(Encoding.stringToCode(text), { from: 'UNICODE', to }));

/** Every encoding that is recognised without a setting. */
export const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE with a BOM': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16BE with a BOM': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  CP932: japanese('SJIS'),
  'EUC-JP': japanese('EUCJP'),
  'ISO-2022-JP': japanese('JIS'),
};
