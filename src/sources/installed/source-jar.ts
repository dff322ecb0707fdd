/** A jar, which is a zip, as a source. An entry is unpacked when it is read, so a call pays only for the files that it needs. */
import { type DiskAddress, type FileRead, readDiskFile } from '../working-tree.ts';
import { listZip, unpack, type ZipEntry } from '../zip.ts';

export interface JarAddress {
  kind: 'jar';
  jar: DiskAddress;
  jarBytes: number;
  entry: ZipEntry;
}

/** Its files, without its folders and links. */
export function listJar(jar: DiskAddress, maxBytes: number): JarAddress[] | 'too large' | 'corrupt' {
  const read = readDiskFile(jar, maxBytes);
  if (read.kind !== 'bytes') return read.kind === 'too large' ? read.kind : 'corrupt';
  try {
    const files = listZip(read.bytes).filter(({ name, isLink }) => !name.endsWith('/') && !isLink);
    return files.map((entry) => ({ kind: 'jar', jar, jarBytes: read.bytes.length, entry }));
  } catch {
    return 'corrupt';
  }
}

/** Keeps the last jar in memory, since its files are read one after another. */
export class JarReader {
  private last?: { jar: DiskAddress; read: FileRead };

  read({ jar, jarBytes, entry }: JarAddress, maxBytes: number): FileRead {
    if (entry.size > maxBytes) return { kind: 'too large' };
    if (this.last?.jar !== jar) this.last = { jar, read: readDiskFile(jar, jarBytes) };
    if (this.last.read.kind !== 'bytes') return this.last.read;
    try {
      return { kind: 'bytes', bytes: unpack(this.last.read.bytes, entry) };
    } catch {
      return { kind: 'failed' };
    }
  }
}
