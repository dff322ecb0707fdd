/**
 * A jar, which is a zip, as a source. Each entry is unpacked by itself when it is read, and the unpacking stops at its
 * declared size, so that a call pays only for the files that it needs and a false size costs nothing.
 */
import { inflateRawSync } from 'node:zlib';
import { type DiskAddress, type FileRead, readDiskFile } from '../working-tree.ts';

export interface JarAddress {
  kind: 'jar';
  jar: DiskAddress;
  jarBytes: number;
  /** Where the entry's own header is. */
  offset: number;
  method: number;
  packedBytes: number;
  bytes: number;
}

interface JarEntry {
  path: string;
  checksum: number;
  address: JarAddress;
}

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');
const ENTRY_SIGNATURE = 0x02014b50;
const STORED = 0;
const UNIX_TYPE = { mask: 0xf000, link: 0xa000 };

/** Its files, without its folders and links. The offsets are those of the zip format's central directory. */
export function listJar(jar: DiskAddress, maxBytes: number): JarEntry[] | 'too large' | 'corrupt' {
  const read = readDiskFile(jar, maxBytes);
  if (read.kind !== 'bytes') return read.kind === 'too large' ? read.kind : 'corrupt';
  const zip = read.bytes;
  const entries: JarEntry[] = [];
  try {
    const end = zip.lastIndexOf(END_OF_DIRECTORY);
    if (end < 0) return 'corrupt';
    let at = zip.readUInt32LE(end + 16);
    for (const last = at + zip.readUInt32LE(end + 12); at < last; ) {
      if (zip.readUInt32LE(at) !== ENTRY_SIGNATURE) return 'corrupt';
      const [nameBytes, extraBytes, commentBytes] = [28, 30, 32].map((offset) => zip.readUInt16LE(at + offset));
      const [checksum, packedBytes, bytes, offset] = [16, 20, 24, 42].map((offset) => zip.readUInt32LE(at + offset));
      const path = zip.toString('utf8', at + 46, at + 46 + nameBytes);
      const method = zip.readUInt16LE(at + 10);
      const isLink = (zip.readUInt16LE(at + 40) & UNIX_TYPE.mask) === UNIX_TYPE.link;
      const address = { kind: 'jar', jar, jarBytes: zip.length, offset, method, packedBytes, bytes } as const;
      if (!path.endsWith('/') && !isLink) entries.push({ path, checksum, address });
      at += 46 + nameBytes + extraBytes + commentBytes;
    }
  } catch (error) {
    if (error instanceof RangeError) return 'corrupt';
    throw error;
  }
  return entries;
}

/** Keeps the last jar in memory, since its files are read one after another. */
export class JarReader {
  private last?: { jar: DiskAddress; read: FileRead };

  read({ jar, jarBytes, offset, method, packedBytes, bytes }: JarAddress, maxBytes: number): FileRead {
    if (bytes > maxBytes) return { kind: 'too large' };
    if (this.last?.jar !== jar) this.last = { jar, read: readDiskFile(jar, jarBytes) };
    if (this.last.read.kind !== 'bytes') return this.last.read;
    const zip = this.last.read.bytes;
    try {
      const start = offset + 30 + zip.readUInt16LE(offset + 26) + zip.readUInt16LE(offset + 28);
      const packed = zip.subarray(start, start + packedBytes);
      const content = method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: bytes + 1 });
      return content.length === bytes ? { kind: 'bytes', bytes: content } : { kind: 'failed' };
    } catch {
      return { kind: 'failed' };
    }
  }
}
