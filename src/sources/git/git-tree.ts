import { SAME_NAME } from '../../gate/skip-reasons.ts';
import type { TreeFilter } from '../../gate/tree-filter.ts';
import type { Skipped } from '../../store/manifest.ts';
import type { Rules } from '../../store/rules.ts';
import type { Stamp } from '../../store/shard-format.ts';
import { byPath, type Listing, type Source, type SourceFile } from '../source.ts';
import { DeclaredEncodings } from './declared-encodings.ts';
import type { Ref, Repository } from './repository.ts';
import { attributesText } from './rule-files.ts';

/** A project's files at one commit, from git's objects and with no checkout. */
export class GitTree implements Source {
  constructor(
    private readonly repository: Repository,
    private readonly ref: Ref,
    private readonly rules: Rules,
    private readonly filter: TreeFilter,
    /** The digest of what the filter withholds. */
    private readonly withheld: string,
  ) {}

  async list(): Promise<Listing> {
    const { repository, ref } = this;
    const { folder, gitSettings } = repository;
    const entries = (await repository.tree(ref.commit)).map((entry) => ({
      ...entry,
      path: entry.path.normalize('NFC'),
    }));
    const filter = this.filter.including(entries.map(({ path }) => path));
    const declared = await this.declaredEncodings();
    const files = new Map<string, SourceFile>();
    const skipped = new Map<string, Skipped>();
    for (const { path, mode, id, size } of entries) {
      const refusal = files.has(path) ? SAME_NAME : filter.rules.sizeRefusal(path, size);
      const skip = filter.skipOf(path, ref.commit, mode) ?? (refusal && { path, ...refusal });
      if (skip) skipped.set(skip.path, skip);
      else {
        // Git counts a change of mode as a change, and so does a comparison of versions.
        const stamp: Stamp = [size, 0, mode === '100755' ? 1 : 0, id];
        // Git stores a file that has a `working-tree-encoding` in UTF-8.
        const encoding = declared.of(path) ? undefined : filter.rules.encodingOf(path);
        files.set(path, { path, stamp, encoding, address: { kind: 'blob', folder, settings: gitSettings.at(-1), id } });
      }
    }
    const facts = { realRoot: folder, ref: ref.name, commit: ref.commit, attributes: declared.digest };
    return {
      files: [...files.values()].sort(byPath),
      skipped: [...skipped.values()],
      facts: { ...facts, withheld: this.withheld, admitted: 'tracked', gitSettings: [...gitSettings] },
      warnings: [...filter.rules.unusedGlobs('include'), ...filter.rules.unusedGlobs('exclude')],
    };
  }

  /** They matter only as exceptions to the project's `encoding`. */
  private async declaredEncodings(): Promise<DeclaredEncodings> {
    const declared = new DeclaredEncodings();
    if (this.rules.encoding === undefined) return declared;
    const files = (await this.repository.tree(this.ref.commit)).filter(
      ({ path, mode }) => `/${path}`.endsWith('/.gitattributes') && mode.startsWith('100'),
    );
    const contents = await this.repository.blobs(files.map(({ id }) => id));
    for (const { path, id } of files) {
      const prefix = path.slice(0, -'.gitattributes'.length).normalize('NFC');
      declared.add(prefix, attributesText(contents.get(id) ?? Buffer.alloc(0)));
    }
    return declared;
  }
}
