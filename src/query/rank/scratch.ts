let memory = new ArrayBuffer(0);

/**
 * Zeroed arrays that the next call overwrites. A search needs megabytes of them, and fresh ones cost a page fault for
 * every 4 KiB and bring on full collections.
 */
export function scratchColumns(lengths: readonly number[]): Float32Array[] {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (memory.byteLength < total * Float32Array.BYTES_PER_ELEMENT)
    memory = new ArrayBuffer(2 * total * Float32Array.BYTES_PER_ELEMENT);
  const all = new Float32Array(memory, 0, total).fill(0);
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return all.subarray(end - length, end);
  });
}
