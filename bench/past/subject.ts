/** A repository that is served as the project `p`, with git beside it, and seeded samples of its history. */
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { isDocument, isSvg } from '../../src/gate/documents/formats.ts';
import type { FileSpan } from '../../src/tools/reply/remark.ts';
import type { Server } from '../support/program.ts';

export interface Change {
  commit: string;
  path: string;
}

const SEED = 1;
const LINES = 4;

function sample<Item>(items: readonly Item[], count: number): Item[] {
  if (items.length <= count) return [...items];
  return fc.sample(fc.noBias(fc.shuffledSubarray([...items], { minLength: count, maxLength: count })), {
    seed: SEED,
    numRuns: 1,
  })[0];
}

export class Subject {
  /** The revisions that are in reach of the server. */
  readonly reach: string[];

  /** `served` are the files of the working tree that the index has. */
  constructor(
    readonly root: string,
    readonly server: Server,
    private readonly served: readonly string[],
  ) {
    const isBare = this.git('rev-parse', '--is-bare-repository').trim() === 'true';
    this.reach = ['HEAD', '--tags', '--remotes=origin', ...(isBare ? ['--branches'] : [])];
  }

  bytes(...args: string[]): Buffer {
    const command = ['-C', this.root, '-c', 'core.quotePath=false', '--literal-pathspecs', ...args];
    return execFileSync('git', command, { maxBuffer: 1 << 30, stdio: 'pipe' });
  }

  git(...args: string[]): string {
    return this.bytes(...args).toString();
  }

  /** Commits with one parent, each with a text file that it changed and that is served today. */
  sampleChanges(count: number): Change[] {
    const served = new Set(this.served.filter((path) => !isDocument(path) && !isSvg(path)));
    const options = ['--min-parents=1', '--no-merges', '--no-renames', '--diff-filter=AM', '--name-only'];
    const changes = this.git('log', ...options, '--format=%x00%H', 'HEAD')
      .split('\0')
      .flatMap((entry) => {
        const [commit, ...paths] = entry.split('\n');
        const path = paths.find((each) => served.has(each));
        return path === undefined ? [] : { commit, path };
      });
    return sample(changes, count);
  }

  /** Lines in the middle of files that change, as often as they do. */
  sampleLines(count: number): FileSpan[] {
    return [...new Set(this.sampleChanges(count).map(({ path }) => path))].flatMap((path) => {
      const first = this.git('show', `HEAD:${path}`).split('\n').length >> 1;
      return first > LINES ? { path, first, last: first + LINES - 1 } : [];
    });
  }

  /** The longest names that commits added. They are rare, so a search for one goes through the whole history. */
  sampleStrings(count: number): string[] {
    const longest = this.sampleChanges(4 * count).flatMap(({ commit, path }) => {
      const added = this.git('show', '--format=', '-U0', commit, '--', path).match(/^\+(?!\+).*/gm) ?? [];
      const names = added.join('\n').match(/\b[a-z]+(?:[A-Z_][a-z]{2,}){2,}\b/g) ?? [];
      return names.sort((a, b) => b.length - a.length).slice(0, 1);
    });
    return [...new Set(longest)].slice(0, count);
  }
}
