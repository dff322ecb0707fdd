import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { NAMES_IGNORE_CASE } from '../../config/globs.ts';
import { Git, type GitSettings, repositoryAround } from './git.ts';
import { commonGitFolderOf, foldersAbove, prefixWithin, readRulesFile } from './git-folder.ts';

interface Context {
  /** From the top of the checkout down to the root: empty, or ending with `/`. */
  rootPrefix: string;
  gitSettings: readonly GitSettings[];
  ignorecase: boolean;
}

/**
 * Git's ignore rules as they stand in one folder. Rules from every level are rebased into one matcher, since only
 * then can a deeper `!gen/` undo a shallower `gen/`. Paths are relative to the project's root.
 */
export class IgnoreRules {
  private constructor(
    private readonly matcher: Ignore,
    private readonly context: Context,
  ) {}

  /** The rules that reach a root from outside it: the user's, the repository's and those of the folders above. */
  static async above(root: string, gitSettings: readonly GitSettings[]): Promise<IgnoreRules> {
    const top = repositoryAround(root) ?? root;
    const ignoresCase = await new Git(root, gitSettings.at(-1)).ask('config', '--bool', 'core.ignoreCase');
    const context = {
      rootPrefix: prefixWithin(top, root),
      gitSettings,
      ignorecase: NAMES_IGNORE_CASE || ignoresCase === 'true',
    };
    let rules = await new IgnoreRules(newMatcher(context), context).withRepository(top, '', '');
    for (const { folder, base, up } of foldersAbove(top, root)) {
      rules = rules.with(join(folder, '.gitignore'), base, `${up}.gitignore`);
    }
    return rules;
  }

  /** The rules inside a folder, which is `prefix` within the root and has the entries `names`. */
  async inside(folder: string, prefix: string, names: readonly string[]): Promise<IgnoreRules> {
    const base = this.context.rootPrefix + prefix;
    const rules = prefix !== '' && names.includes('.git') ? await this.withRepository(folder, base, prefix) : this;
    return names.includes('.gitignore') ? rules.with(join(folder, '.gitignore'), base, `${prefix}.gitignore`) : rules;
  }

  /** The rules inside the folder `prefix`, given the text of its `.gitignore`. */
  withGitignore(prefix: string, text: string): IgnoreRules {
    return this.withText(text, this.context.rootPrefix + prefix, `${prefix}.gitignore`);
  }

  /** The rule that ignores a path, in words. A folder's path ends with `/`. */
  ruleAgainst(path: string): string | undefined {
    const { ignored, rule } = this.matcher.test(this.context.rootPrefix + path);
    return ignored ? (rule?.mark ?? "git's ignore rules") : undefined;
  }

  private async withRepository(top: string, base: string, prefix: string): Promise<IgnoreRules> {
    const files = await Promise.all(
      this.context.gitSettings.map((settings) => new Git(top, settings).userIgnoreFile()),
    );
    return [...new Set(files)]
      .reduce<IgnoreRules>((rules, file) => rules.with(file, base, "the user's git ignore file"), this)
      .with(join(commonGitFolderOf(top), 'info', 'exclude'), base, `${prefix}.git/info/exclude`);
  }

  private with(file: string, base: string, shownAs: string): IgnoreRules {
    return this.withText(readRulesFile(file), base, shownAs);
  }

  private withText(text: string, base: string, shownAs: string): IgnoreRules {
    if (text === '') return this;
    const matcher = newMatcher(this.context).add(this.matcher);
    text.split(/\r\n?|\n/).forEach((line, index) => {
      if (line.trim() === '' || line.startsWith('#')) return;
      matcher.add({ pattern: rebased(line, base), mark: `"${line}" at ${shownAs}:${index + 1}` });
    });
    return new IgnoreRules(matcher, this.context);
  }
}

function newMatcher({ ignorecase }: Context): Ignore {
  return ignore({ ignorecase, allowRelativePaths: true });
}

function rebased(line: string, base: string): string {
  if (base === '') return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = /\/./.test(pattern.trimEnd());
  return `${negation}/${base.replace(/[*?[\]\\]/g, '\\$&')}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
