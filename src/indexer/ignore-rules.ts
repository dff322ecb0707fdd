import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { NAMES_IGNORE_CASE } from '../config/globs.ts';
import { errorCode } from '../problem.ts';
import { decodeText } from '../text/decode.ts';
import { checkoutAround, configuredIgnoreFile } from './git.ts';
import { commonGitFolderOf } from './git-folder.ts';

/**
 * Git's ignore rules as they stand in one folder. Rules from every level are rebased into one matcher, since only
 * then can a deeper `!gen/` undo a shallower `gen/`. Paths are relative to the project's root.
 */
export class IgnoreRules {
  private constructor(
    private readonly matcher: Ignore,
    /** From the top of the checkout down to the root: empty, or ending with `/`. */
    private readonly rootPrefix: string,
  ) {}

  /** The rules that reach a root from outside it: the user's, the repository's and those of the folders above. */
  static async above(root: string): Promise<IgnoreRules> {
    const top = checkoutAround(root) ?? root;
    const steps = relative(top, root).normalize('NFC').split(sep).filter(Boolean);
    let rules = new IgnoreRules(newMatcher(), steps.map((step) => `${step}/`).join(''));
    const userFile = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
    rules = rules.with((await configuredIgnoreFile(root)) ?? userFile, '', "the user's git ignore file");
    if (steps.length > 0) rules = rules.with(join(commonGitFolderOf(top), 'info', 'exclude'), '', '.git/info/exclude');
    for (let depth = steps.length; depth > 0; depth--) {
      const up = '../'.repeat(depth);
      const base = steps.slice(0, -depth).map((step) => `${step}/`);
      rules = rules.with(join(root, up, '.gitignore'), base.join(''), `${up}.gitignore`);
    }
    return rules;
  }

  /** The rules inside a folder, which is `prefix` within the root and has the entries `names`. */
  inside(folder: string, prefix: string, names: readonly string[]): IgnoreRules {
    const base = this.rootPrefix + prefix;
    const rules = names.includes('.git')
      ? this.with(join(commonGitFolderOf(folder), 'info', 'exclude'), base, `${prefix}.git/info/exclude`)
      : this;
    return names.includes('.gitignore') ? rules.with(join(folder, '.gitignore'), base, `${prefix}.gitignore`) : rules;
  }

  /** The rule that ignores a path, in words. A folder's path ends with `/`. */
  ruleAgainst(path: string): string | undefined {
    const { ignored, rule } = this.matcher.test(this.rootPrefix + path);
    return ignored ? (rule?.mark ?? "git's ignore rules") : undefined;
  }

  private with(file: string, base: string, shownAs: string): IgnoreRules {
    let text: string;
    try {
      text = decodeText(readFileSync(file)).normalize('NFC');
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return this;
      // To go on without rules that exist would serve what they keep back.
      throw error;
    }
    const matcher = newMatcher().add(this.matcher);
    text.split(/\r\n?|\n/).forEach((line, index) => {
      if (line.trim() === '' || line.startsWith('#')) return;
      matcher.add({ pattern: rebased(line, base), mark: `"${line}" at ${shownAs}:${index + 1}` });
    });
    return new IgnoreRules(matcher, this.rootPrefix);
  }
}

function newMatcher(): Ignore {
  return ignore({ ignorecase: NAMES_IGNORE_CASE, allowRelativePaths: true });
}

function rebased(line: string, base: string): string {
  if (base === '') return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = /\/./.test(pattern.trimEnd());
  return `${negation}/${base.replace(/[*?[\]\\]/g, '\\$&')}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
