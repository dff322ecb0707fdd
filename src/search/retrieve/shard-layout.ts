import type { Shard } from '../../store/shard.ts';
import { Trait } from '../../text/file-traits.ts';

/** A kind's number is its place here. */
export const KINDS = ['code', 'docs'] as const;

/** What ranking needs to know of a shard beyond its columns. */
export interface ShardLayout {
  /** For each passage, its file's slot. */
  slots: Uint32Array;
  /** For each file, the number of its kind, and its length in tokens. */
  kinds: Uint8Array;
  fileLengths: Uint32Array;
}

const layouts = new WeakMap<Shard, ShardLayout>();

export function layoutOf(shard: Shard): ShardLayout {
  const known = layouts.get(shard);
  if (known) return known;
  const [starts, traits] = [shard.column('filePassages'), shard.column('fileTraits')];
  const slots = new Uint32Array(starts[traits.length]);
  const kinds = new Uint8Array(traits.length);
  for (let slot = 0; slot < traits.length; slot++) {
    slots.fill(slot, starts[slot], starts[slot + 1]);
    kinds[slot] = traits[slot] & Trait.docs ? 1 : 0;
  }
  const layout = { slots, kinds, fileLengths: shard.column('fileLengths') };
  layouts.set(shard, layout);
  return layout;
}
