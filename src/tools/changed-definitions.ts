/** Finds, from their outlines, the definitions that changed files have gained, lost or given a new signature. */

import { groupBy } from '../collections.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import { Trait } from '../text/file-traits.ts';
import { nest, TRAIL_SEPARATOR } from '../text/section.ts';
import { extractSignature } from './file-reply.ts';
import type { Call } from './index-access.ts';
import type { Remark } from './reply/remark.ts';
import type { ChangedFile, DefinitionChange } from './reply/reply.ts';

/** Every page of a comparison needs the definitions of all its files, since they decide how its lines are numbered. */
const MAX_FILES = 200;

interface OutlinedDefinition {
  /** The names of the definitions around it. */
  owners: string[];
  name: string;
  signature: string;
}

interface Pairing {
  pairs: [before: OutlinedDefinition, after: OutlinedDefinition][];
  onlyBefore: OutlinedDefinition[];
  onlyAfter: OutlinedDefinition[];
}

/** Fills in `definitions`, unless there are too many source files. It stops early if the time runs out. */
export async function addChangedDefinitions({ searcher, pacer }: Call, changes: ChangedFile[]): Promise<Remark[]> {
  const isSource = ({ traits }: FileInfo): boolean => (traits & (Trait.docs | Trait.data)) === 0;
  const sources = changes.filter(({ before, after }) => [before, after].some((file) => file && isSource(file)));
  if (sources.length > MAX_FILES) return [{ kind: 'definitions not listed', files: sources.length }];
  for (const change of sources) {
    if (pacer.due && !(await pacer.proceed())) break;
    const [before, after] = [change.before, change.after].map((file) => (file ? readDefinitions(searcher, file) : []));
    change.definitions = compareDefinitions(before, after);
  }
  return [];
}

function readDefinitions(searcher: Searcher, file: FileInfo): OutlinedDefinition[] {
  const symbols = searcher.details(file).outline.filter(({ kind }) => kind === 'symbol');
  const lines = symbols.length > 0 ? searcher.read(file) : [];
  return nest(symbols).map(({ section, trail }) => ({
    owners: trail.slice(0, -1),
    name: section.name,
    signature: extractSignature(section, lines),
  }));
}

/** What may break a caller comes first. The members of what was added or removed as a whole are not listed. */
function compareDefinitions(before: OutlinedDefinition[], after: OutlinedDefinition[]): DefinitionChange[] {
  // Overloads and clauses share a name, so those that stayed as they were are set aside first.
  const changed = pairUp(before, after, (definition) => `${fullName(definition)}\n${definition.signature}`);
  const { pairs, onlyBefore, onlyAfter } = pairUp(changed.onlyBefore, changed.onlyAfter, fullName);
  const outermost = (definitions: OutlinedDefinition[], otherSide: OutlinedDefinition[]): OutlinedDefinition[] => {
    const names = new Set(otherSide.map(fullName));
    return definitions.filter(({ owners }) => owners.length === 0 || names.has(owners.join(TRAIL_SEPARATOR)));
  };
  return [
    ...outermost(onlyBefore, after).map(({ owners, signature }) => ({ owners, before: signature })),
    ...pairs.map(([old, now]) => ({ owners: now.owners, before: old.signature, after: now.signature })),
    ...outermost(onlyAfter, before).map(({ owners, signature }) => ({ owners, after: signature })),
  ];
}

function fullName({ owners, name }: OutlinedDefinition): string {
  return [...owners, name].join(TRAIL_SEPARATOR);
}

/** Pairs the definitions that have the same key, in their order. */
function pairUp(
  before: OutlinedDefinition[],
  after: OutlinedDefinition[],
  keyOf: (definition: OutlinedDefinition) => string,
): Pairing {
  const waiting = groupBy(before.toReversed(), keyOf);
  const pairs = after.flatMap((now): Pairing['pairs'] => {
    const old = waiting.get(keyOf(now))?.pop();
    return old ? [[old, now]] : [];
  });
  const paired = new Set(pairs.flat());
  const [onlyBefore, onlyAfter] = [before, after].map((side) => side.filter((each) => !paired.has(each)));
  return { pairs, onlyBefore, onlyAfter };
}
