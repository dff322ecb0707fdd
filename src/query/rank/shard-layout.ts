import type { Shard } from '../../store/shard.ts';

/** What ranking needs to know of a shard beyond its columns. */
export interface ShardLayout {
  /** For each passage, its file's slot. */
  slots: Uint32Array;
  /** In tokens. */
  fileLengths: Float32Array;
}

const layouts = new WeakMap<Shard, ShardLayout>();

export function layoutOf(shard: Shard): ShardLayout {
  let layout = layouts.get(shard);
  if (!layout) {
    const [starts, lengths] = [shard.column('filePassages'), shard.column('passageLengths')];
    layout = { slots: new Uint32Array(lengths.length), fileLengths: new Float32Array(starts.length - 1) };
    for (let slot = 0; slot + 1 < starts.length; slot++) {
      for (let passage = starts[slot]; passage < starts[slot + 1]; passage++) {
        layout.slots[passage] = slot;
        layout.fileLengths[slot] += lengths[passage];
      }
    }
    layouts.set(shard, layout);
  }
  return layout;
}
