import Encoding from 'encoding-japanese';

// The library reads the whole text once for each encoding that it tries, so the commonest goes first.
Encoding.orders.unshift('UTF8');

/** Turns a file's bytes into text without a BOM. `encoding` is a WHATWG label. */
export function decodeText(bytes: Uint8Array, encoding?: string): string {
  const text = encoding
    ? new TextDecoder(encoding).decode(bytes)
    : // By way of UTF-8, which is three times as fast as asking the library for a string.
      Buffer.from(Encoding.convert(bytes, { from: 'AUTO', to: 'UTF8', type: 'arraybuffer' })).toString();
  return text.replace(/^\uFEFF/, '');
}

/** What `decodeText` takes bytes for, when they are not Unicode and no encoding is named. */
export function recognisedEncoding(bytes: Uint8Array): 'euc-jp' | 'shift_jis' | 'latin1' | 'other' {
  const name = Encoding.detect(bytes);
  return name === 'EUCJP' ? 'euc-jp' : name === 'SJIS' ? 'shift_jis' : name === 'UNICODE' ? 'latin1' : 'other';
}
