import { CURRENT_TOKENIZER } from '../analysis/tokenizers.ts';
import { Trait } from '../text/file-traits.ts';
import type { Manifest } from './manifest.ts';
import { FORMAT_NAME, FORMAT_VERSION } from './manifest-signature.ts';
import { type Project, Snapshot } from './snapshot.ts';

export type IndexContents = Pick<Manifest, 'maxReplyBytes' | 'projects' | 'hiddenProjects' | 'shards'>;

/** The manifest, in the current format, of shards that have been written to `folder`. */
export function newManifest(contents: IndexContents, folder: string): Manifest {
  const manifest: Manifest = {
    format: FORMAT_NAME,
    version: FORMAT_VERSION,
    oldestWriter: FORMAT_VERSION,
    tokenizer: CURRENT_TOKENIZER,
    japaneseDocs: [],
    ...contents,
  };
  const snapshot = new Snapshot(manifest, folder);
  try {
    const japanese = snapshot.projects.filter((project) => hasJapaneseDocs(snapshot, project));
    return { ...manifest, japaneseDocs: japanese.map(({ name }) => name) };
  } finally {
    snapshot.close();
  }
}

/** Whether at least half of its docs are Japanese. */
function hasJapaneseDocs(snapshot: Snapshot, { firstFile, files }: Project): boolean {
  let docs = 0;
  let japanese = 0;
  for (let file = firstFile; file < firstFile + files.length; file++) {
    const { shard, slot } = snapshot.file(file);
    if (shard.traits(slot) & Trait.docs) docs++;
    if (shard.traits(slot) & Trait.japanese) japanese++;
  }
  return japanese > 0 && 2 * japanese >= docs;
}
