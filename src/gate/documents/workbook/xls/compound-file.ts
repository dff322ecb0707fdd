/**
 * Reads streams out of a compound file, the container of Office 97-2003, as [MS-CFB] defines it. The cfb package follows
 * a damaged file's loops until memory runs out, so every chain here is bounded by the file's size.
 */

const HEADER_BYTES = 512;
const HEADER_FAT_SECTORS = 76;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
/** A shorter stream is kept in the small sectors of the mini stream. */
const MINI_STREAM_CUTOFF = 4096;
const STREAM = 2;

/** The streams in the top folder by their names in lower case, each read when it is called. Throws on damage. */
export function openCompoundFile(file: Buffer): Map<string, () => Buffer> {
  const shift = file.readUInt16LE(30);
  if (shift !== 9 && shift !== 12) throw new Error('The sectors have no valid size.');
  const size = 1 << shift;
  const sectors = file.subarray(size);
  const fat = allocationTable(file, sectors, size);
  const chainAt = (start: number) => readChain(sectors, size, fat, start);
  const directory = chainAt(file.readInt32LE(48));

  const contentOf = (entry: Buffer) => {
    const [start, length] = [entry.readInt32LE(116), entry.readUInt32LE(120)];
    if (length >= MINI_STREAM_CUTOFF) return readChain(sectors, size, fat, start, length);
    const [miniStream, miniFat] = [chainAt(directory.readInt32LE(116)), chainAt(file.readInt32LE(60))];
    return readChain(miniStream, MINI_SECTOR_BYTES, miniFat, start, length);
  };

  const streams = new Map<string, () => Buffer>();
  // A folder's entries form a binary tree. A set visits what is added to it, and each id once.
  const ids = new Set([directory.readInt32LE(76)]);
  for (const id of ids) {
    if (id < 0) continue;
    const entry = directory.subarray(id * ENTRY_BYTES, (id + 1) * ENTRY_BYTES);
    ids.add(entry.readInt32LE(68)).add(entry.readInt32LE(72));
    const [name] = entry.toString('utf16le', 0, 64).split('\0');
    if (entry[66] === STREAM) streams.set(name.toLowerCase(), () => contentOf(entry));
  }
  return streams;
}

/** The FAT, which gives each sector's successor. The header lists its first sectors, and a chain of lists the rest. */
function allocationTable(file: Buffer, sectors: Buffer, size: number): Buffer {
  const count = Math.min(file.readUInt32LE(44), Math.ceil(sectors.length / size));
  const sectorAt = (index: number) => sectors.subarray(index * size, (index + 1) * size);
  const parts: Buffer[] = [];
  let list = file.subarray(HEADER_FAT_SECTORS, HEADER_BYTES);
  let next = file.readInt32LE(68);
  for (let at = 0; parts.length < count; at += 4) {
    if (at === list.length) {
      const sector = sectorAt(next);
      [list, next, at] = [sector.subarray(0, -4), sector.readInt32LE(size - 4), 0];
    }
    parts.push(sectorAt(list.readInt32LE(at)));
  }
  return Buffer.concat(parts);
}

/** Joins the sectors from `start`, up to `length` bytes or else to the chain's end. */
function readChain(sectors: Buffer, size: number, fat: Buffer, start: number, length?: number): Buffer {
  const chain = new Set<number>();
  for (let at = start; at >= 0 && (length === undefined || chain.size * size < length); at = fat.readInt32LE(at * 4)) {
    if (chain.has(at) || at * size >= sectors.length) throw new Error('A chain loops, or leaves the file.');
    chain.add(at);
  }
  const joined = Buffer.concat(Array.from(chain, (at) => sectors.subarray(at * size, (at + 1) * size)));
  if (joined.length < (length ?? 0)) throw new Error('A stream is cut short.');
  return joined.subarray(0, length);
}
