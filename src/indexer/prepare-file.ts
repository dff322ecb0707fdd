/** Passes a planned file through the gate, as far as the index does not have it already. */
import type { Gate, GateInput, ServedFile } from '../gate/gate.ts';
import type { Refusal } from '../gate/listing.ts';
import type { Shard } from '../store/shard.ts';
import { packDetails, type ShardEntry } from '../store/shard-format.ts';
import { Trait } from '../text/file-traits.ts';
import type { FromShard, PlannedFile } from './planned-file.ts';

export interface Preparation {
  /** What to index; or where a shard has the same already; or why it is not served. */
  outcome: ServedFile | FromShard | Refusal;
  hasStrayBytes?: boolean;
}

export async function prepareFile(
  { path, rules, from }: PlannedFile,
  gate: Gate,
  open: (entry: ShardEntry) => Shard,
): Promise<Preparation> {
  if ('slot' in from && !from.maskAgain) return { outcome: from };
  const earlier = 'slot' in from || !from.earlier ? undefined : storedAt(open(from.earlier.shard), from.earlier);
  let input: GateInput;
  if ('slot' in from) {
    const { text, details, extracted } = storedAt(open(from.shard), from);
    input = { kind: 'stored', path, text, details: details(), extracted };
  } else if (from.address.kind === 'commit') input = from.address;
  else {
    const file = { path, stamp: from.stamp, address: from.address, encoding: from.encoding };
    input = { kind: 'file', file, verbatim: earlier?.isVerbatim ? earlier.text : undefined };
  }
  const verdict = await gate.pass(input, rules);
  if (verdict.kind === 'refused') return { outcome: verdict.refusal };
  const { hasStrayBytes } = verdict;
  if (verdict.kind === 'unchanged') {
    if (!earlier) throw new Error(`${path} has no earlier text.`);
    return { outcome: earlier.from, hasStrayBytes };
  }
  const isSame =
    earlier?.text === verdict.file.text && packDetails(earlier.details()).equals(packDetails(verdict.file));
  return { outcome: isSame ? earlier.from : verdict.file, hasStrayBytes };
}

function storedAt(shard: Shard, from: FromShard) {
  const traits = shard.traits(from.slot);
  const isVerbatim = !(traits & (Trait.masked | Trait.extracted));
  const extracted = (traits & Trait.extracted) !== 0;
  return { from, isVerbatim, extracted, text: shard.text(from.slot), details: () => shard.details(from.slot) };
}
