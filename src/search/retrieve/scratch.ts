let memory = new Float32Array(0);

/**
 * Zeroed arrays that the next call overwrites. A search needs megabytes of them, and fresh ones cost a page fault for
 * every 4 KiB and bring on full collections.
 */
export function scratchColumns(lengths: readonly number[]): Float32Array[] {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (memory.length < total) memory = new Float32Array(2 * total);
  memory.fill(0, 0, total);
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return memory.subarray(end - length, end);
  });
}
