import { Problem } from '../problem.ts';
import { Git, type GitSettings } from '../sources/git/git.ts';
import type { FilesMode } from '../store/rules.ts';
import { NAMES_IGNORE_CASE } from './globs.ts';
import { IgnoreRules } from './ignore-rules.ts';
import type { Refusal } from './skip-reasons.ts';

const comparable = (path: string): string => (NAMES_IGNORE_CASE ? path.toLowerCase() : path);

/** Applies a project's `files` setting: tracked, unignored or all. A folder's path ends with `/`. */
export class FilesSetting {
  /** Each tracked file, and each folder that has one. */
  private readonly tracked = new Set<string>();

  private constructor(
    readonly mode: FilesMode,
    tracked: readonly string[],
    /** Present only where they apply. */
    readonly ignoreRules?: IgnoreRules,
  ) {
    for (const file of tracked) {
      const path = comparable(file.normalize('NFC'));
      for (let end = path.length; end > 0 && !this.tracked.has(path.slice(0, end)); ) {
        this.tracked.add(path.slice(0, end));
        end = end > 1 ? path.lastIndexOf('/', end - 2) + 1 : 0;
      }
    }
  }

  /** `before` is the mode of the last build: if the default was `tracked` then, it does not fall back to a wider one. */
  static async of(
    root: string,
    setting: FilesMode | undefined,
    before: FilesMode | undefined,
    gitSettings: readonly GitSettings[],
    warn: (warning: string) => void,
  ): Promise<FilesSetting> {
    if (setting === 'all') return new FilesSetting('all', []);
    const tracked = await new Git(root, gitSettings.at(-1)).trackedFiles(warn).catch((error: unknown) => {
      if (setting === 'unignored') return [];
      throw error;
    });
    if (setting !== 'unignored' && tracked.length > 0) return new FilesSetting('tracked', tracked);
    if ((setting ?? before) === 'tracked') {
      throw new Problem('git tracks no file there. Pass --untracked to index files that git does not track.');
    }
    return new FilesSetting('unignored', tracked, await IgnoreRules.above(root, gitSettings));
  }

  refusalOf(path: string, ignoreRules: IgnoreRules | undefined): Refusal | undefined {
    if (this.mode === 'all' || this.tracked.has(comparable(path))) return undefined;
    if (!ignoreRules) return { reason: 'untracked' };
    const rule = ignoreRules.ruleAgainst(path);
    return rule === undefined ? undefined : { reason: 'ignored', detail: rule };
  }
}
