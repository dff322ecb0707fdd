import { join } from 'node:path';
import { decodeText } from '../../../text/decode.ts';
import { BlobReader } from '../../git/blob-reader.ts';
import { readRulesFile } from '../../git/git-folder.ts';
import { IgnoreRules } from '../../git/ignore-rules.ts';
import type { Repository } from '../../git/repository.ts';

/** A state of the project: its working tree, or a commit. */
interface State {
  /** By folder: empty, or ending with `/`. */
  rulesIn(prefix: string): IgnoreRules;
  tracks(path: string): Promise<boolean>;
}

/**
 * What the project's ignore rules name today, and git no longer tracks. Such a file was committed by mistake, as a
 * rule, so it is in no version. Today is the working tree, or a bare repository's HEAD, and also the project's `ref`.
 */
export class CurrentIgnores {
  private constructor(private readonly states: readonly State[]) {}

  static async of(repository: Repository, refCommit: string | undefined): Promise<CurrentIgnores> {
    const [outer, head] = await Promise.all([
      IgnoreRules.above(repository.folder, repository.gitSettings),
      repository.isBare ? repository.commitOf('HEAD') : undefined,
    ]);
    const commits = [...new Set([head, refCommit])].filter((commit) => commit !== undefined);
    const states = await Promise.all(commits.map((commit) => commitState(repository, commit, outer)));
    return new CurrentIgnores(repository.isBare ? states : [workingState(repository, outer), ...states]);
  }

  /** The rule, in words. */
  async ruleAgainst(path: string): Promise<string | undefined> {
    for (const [at, state] of this.states.entries()) {
      const rule = state.rulesIn(parentOf(path)).ruleAgainst(path);
      if (rule === undefined) continue;
      // An old `ref` may ignore a file that has been tracked since.
      const tracked = await Promise.all(this.states.slice(0, at + 1).map((state) => state.tracks(path)));
      if (!tracked.includes(true)) return rule;
    }
    return undefined;
  }
}

/** Of a file, or of a folder that ends with `/`. */
function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
}

function stateOf(outer: IgnoreRules, textIn: (prefix: string) => string, list: () => Promise<string[]>): State {
  const byFolder = new Map<string, IgnoreRules>();
  const rulesIn = (prefix: string): IgnoreRules => {
    const rules =
      byFolder.get(prefix) ?? (prefix === '' ? outer : rulesIn(parentOf(prefix))).withGitignore(prefix, textIn(prefix));
    byFolder.set(prefix, rules);
    return rules;
  };
  let tracked: Promise<Set<string>> | undefined;
  const tracks = async (path: string): Promise<boolean> => {
    tracked ??= list().then((paths) => new Set(paths.map((path) => path.normalize('NFC'))));
    return (await tracked).has(path);
  };
  return { rulesIn, tracks };
}

function workingState({ folder, git }: Repository, outer: IgnoreRules): State {
  const textIn = (prefix: string): string => readRulesFile(join(folder, prefix, '.gitignore'));
  return stateOf(outer, textIn, () => git.trackedFiles(() => {}));
}

async function commitState(repository: Repository, commit: string, outer: IgnoreRules): Promise<State> {
  const texts = await rulesFilesIn(repository, commit, '.gitignore');
  const list = async (): Promise<string[]> => (await repository.tree(commit)).map(({ path }) => path);
  return stateOf(outer, (prefix) => texts.get(prefix) ?? '', list);
}

/** The text of each file of this name in a commit, by its folder. */
export async function rulesFilesIn(repository: Repository, commit: string, name: string): Promise<Map<string, string>> {
  const files = (await repository.tree(commit)).filter(
    ({ path, mode }) => `/${path}`.endsWith(`/${name}`) && mode.startsWith('100'),
  );
  const texts = new Map<string, string>();
  if (files.length === 0) return texts;
  const blobs = new BlobReader(repository.git);
  try {
    for (const { path, id } of files) {
      texts.set(parentOf(path).normalize('NFC'), decodeText(await blobs.read(id)).normalize('NFC'));
    }
    return texts;
  } finally {
    blobs.close();
  }
}
