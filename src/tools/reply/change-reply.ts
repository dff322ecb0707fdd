/** What replies hold of a commit's patch, a history of lines and a search of changes. `render/change-words.ts` words it. */
import type { ChangeSearchAnswer } from '../../past/change-search.ts';
import type { CommitAnswer } from '../../past/commit-patch.ts';
import type { FileHistory } from '../../past/file-history.ts';
import type { LineDiff } from '../../search/searcher.ts';

export type ChangeContent =
  /** `message` is the commit's text, with its list of files. A diff between two versions has none. */
  | { kind: 'patch'; message: readonly string[]; files: FilePatch[] }
  | { kind: 'line history'; file: string; first: number; last: number; history: FileHistory };

/** A path is absent on the side that lacks the file. */
export interface FilePatch {
  before?: string;
  after?: string;
  diff: LineDiff;
}

export type ChangeRemark =
  | ({ kind: 'release' } & Pick<CommitAnswer, 'release' | 'isInServed' | 'merges'>)
  | ({ kind: 'origins' } & Pick<ChangeSearchAnswer, 'origins'>)
  | { kind: 'patch cut'; count: number; example: string }
  | { kind: 'sides not served'; count: number }
  | { kind: 'only stored' }
  | { kind: 'version out of reach' }
  | { kind: 'commit out of reach' }
  | { kind: 'how to read a patch'; history: string }
  | { kind: 'former names'; names: { path: string; until: string }[] }
  | { kind: 'lines not traced' }
  | { kind: 'never committed' }
  /** `older` is the path whose history goes on from there. */
  | { kind: 'older commits'; cause: NonNullable<FileHistory['cut']>; older?: string }
  | { kind: 'documents not searched'; count: number }
  | { kind: 'no change matches' }
  | { kind: 'search stopped'; path: string; offset: number };
