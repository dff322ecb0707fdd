/** Lists the entries of a zip, and unpacks one only when it is asked for. */

import { constants, gunzipSync } from 'node:zlib';

export interface ZipEntry {
  name: string;
  isLink: boolean;
  /** As declared. `unpack` gives no more, so a false declaration gains nothing. */
  size: number;
  checksum: number;
  method: number;
  /** Where its packed bytes are in the zip. */
  start: number;
  end: number;
}

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');
const END_BYTES = 22;
const ZIP64_LOCATOR = { signature: 0x07064b50, bytes: 20 };
const ZIP64_FIELD = 1;
const IN_ZIP64_FIELD = 0xffff_ffff;
const [STORED, DEFLATED] = [0, 8];
const GZIP_HEADER = Buffer.from('1f8b0800000000000000', 'hex');
const UNIX_TYPE = { mask: 0xf000, link: 0xa000 };
const MAX_DEFLATE_RATIO = 1032;

/** Throws if the zip is damaged. The offsets are those of the format's central directory. */
export function listZip(zip: Buffer): ZipEntry[] {
  const entries: ZipEntry[] = [];
  for (let { at, count } = findDirectory(zip); count > 0; count--) {
    const method = zip.readUInt16LE(at + 10);
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
    const stated = [zip.readUInt32LE(at + 24), zip.readUInt32LE(at + 20), zip.readUInt32LE(at + 42)];
    const [size, packedSize, header] = stated.includes(IN_ZIP64_FIELD)
      ? widened(stated, zip.subarray(nameEnd, extraEnd))
      : stated;
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    if (start + packedSize > zip.length || (method === DEFLATED && size > packedSize * MAX_DEFLATE_RATIO)) {
      throw new Error('An entry has an impossible size.');
    }
    // No checksum covers a name, and a part that had lost its own would be passed over as absent.
    const name = zip.toString('utf8', at + 46, nameEnd);
    const inHeader = zip.toString('utf8', header + 30, header + 30 + zip.readUInt16LE(header + 26));
    if (name.replaceAll('\\', '/') !== inHeader.replaceAll('\\', '/')) throw new Error('An entry has two names.');
    entries.push({
      name,
      isLink: (zip.readUInt16LE(at + 40) & UNIX_TYPE.mask) === UNIX_TYPE.link,
      size: method === STORED ? packedSize : size,
      checksum: zip.readUInt32LE(at + 16),
      method,
      start,
      end: start + packedSize,
    });
    at = extraEnd + zip.readUInt16LE(at + 32);
  }
  return entries;
}

/** Throws if the entry is damaged. */
export function unpack(zip: Buffer, { method, start, end, checksum, size }: ZipEntry): Buffer {
  if (method !== STORED && method !== DEFLATED) throw new Error('An entry is packed in an unknown way.');
  return method === STORED ? zip.subarray(start, end) : inflate(zip.subarray(start, end), checksum, size);
}

/** What unpacking them all would cost, in bytes. Many entries may point at the same packed bytes. */
export function costToUnpack(entries: readonly ZipEntry[]): number {
  return entries.reduce((sum, { size, start, end }) => sum + Math.max(size, end - start), 0);
}

function findDirectory(zip: Buffer): { at: number; count: number } {
  const end = zip.lastIndexOf(END_OF_DIRECTORY, -END_BYTES);
  if (end < 0) throw new Error('The zip has no directory.');
  const locator = end - ZIP64_LOCATOR.bytes;
  if (locator < 0 || zip.readUInt32LE(locator) !== ZIP64_LOCATOR.signature) {
    return { at: zip.readUInt32LE(end + 16), count: zip.readUInt16LE(end + 8) };
  }
  const end64 = readUInt64(zip, locator + 8);
  return { at: readUInt64(zip, end64 + 48), count: readUInt64(zip, end64 + 32) };
}

/** Some writers use Zip64 for small files too. Its extra field has the numbers that the entry leaves out, in order. */
function widened(stated: number[], extra: Buffer): number[] {
  let field = 0;
  while (extra.readUInt16LE(field) !== ZIP64_FIELD) field += 4 + extra.readUInt16LE(field + 2);
  let taken = 0;
  return stated.map((number) => (number === IN_ZIP64_FIELD ? readUInt64(extra, field + 4 + 8 * taken++) : number));
}

function readUInt64(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

/** As a gzip file, an entry has its checksum verified by zlib. Damaged data often still inflates, to other text. */
function inflate(packed: Buffer, checksum: number, size: number): Buffer {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(checksum, 0);
  trailer.writeUInt32LE(size, 4);
  // With room to spare in the first chunk, the output is not copied.
  const options = { maxOutputLength: Math.max(size, 1), chunkSize: size + constants.Z_MIN_CHUNK };
  return gunzipSync(Buffer.concat([GZIP_HEADER, packed, trailer]), options);
}
