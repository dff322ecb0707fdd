/** Decides which of a host's repositories become projects. */
import type { RepositoryFacts } from '../store/rules.ts';
import { Glob } from './globs.ts';

interface HostRules {
  include?: string[];
  exclude?: string[];
  forks?: boolean;
  archived?: boolean;
  private?: boolean;
}

type RepositoryRefusal = 'excluded' | 'not included' | 'private' | 'archived' | 'fork';

export class RepositoryRules {
  private readonly include: Glob[];
  private readonly exclude: Glob[];

  constructor(private readonly rules: HostRules) {
    this.include = (rules.include ?? []).map((glob) => Glob.narrow(glob));
    this.exclude = (rules.exclude ?? []).map((glob) => Glob.wide(glob));
  }

  refusal({ path, isPrivate, isArchived, isFork }: RepositoryFacts): RepositoryRefusal | undefined {
    // Every glob is tried, so that each knows whether it has been used.
    const [including, excluding] = [this.include, this.exclude].map((globs) =>
      globs.filter((glob) => glob.covers(path)),
    );
    if (excluding.length > 0) return 'excluded';
    if (this.include.length > 0 && including.length === 0) return 'not included';
    if (isPrivate && !this.rules.private) return 'private';
    if (isArchived && !this.rules.archived) return 'archived';
    return isFork && !this.rules.forks ? 'fork' : undefined;
  }

  /** A sentence for each glob that has covered no repository, and so is probably mistyped. */
  unusedGlobs(): string[] {
    return (['include', 'exclude'] as const).flatMap((key) =>
      this[key].filter(({ used }) => !used).map(({ source }) => `${key} "${source}" matches no repository`),
    );
  }
}
