/**
 * Git's ignore rules. Each file is read in two ways, and a path is ignored if either says so: as bytes, which is what
 * git does, and as text in the encoding that it was saved in, which is what its author meant.
 */
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import Encoding from 'encoding-japanese';
import ignore, { type Ignore } from 'ignore';
import { Git, type GitSettings } from '../sources/git/git.ts';
import { findGitFolders, findRepository } from '../sources/git/git-files.ts';
import { foldersFromTop, linesOfBytes, prefixWithin, readRulesBytes } from '../sources/git/rule-files.ts';
import { NAMES_IGNORE_CASE } from '../sources/letter-case.ts';

interface Checkout {
  /** The top of the checkout, and the way from it down to the root: empty, or ending with `/`. */
  top: string;
  rootPrefix: string;
  gitSettings: readonly GitSettings[];
  ignorecase: boolean;
}

interface Matchers {
  bytes: Ignore;
  text: Ignore;
  /** Whether the two have the same patterns, so that one is enough for an ASCII path. */
  areAlike: boolean;
}

/**
 * The rules as they stand in one folder. Rules from every level are rebased into one matcher, since only then can a
 * deeper `!gen/` undo a shallower `gen/`. Paths are relative to the project's root.
 */
export class IgnoreRules {
  private constructor(
    private readonly matchers: Matchers,
    private readonly checkout: Checkout,
    /** The content of each file that these rules come from. */
    readonly sources: readonly Buffer[],
  ) {}

  /** The rules that are in no `.gitignore`: the user's own, and the repository's `info/exclude`. */
  static async ofRepository(root: string, gitSettings: readonly GitSettings[]): Promise<IgnoreRules> {
    const top = findRepository(root)?.top ?? root;
    const ignoresCase = await new Git(root, gitSettings.at(-1)).ask('config', '--bool', 'core.ignoreCase');
    const ignorecase = NAMES_IGNORE_CASE || ignoresCase === 'true';
    const checkout = { top, rootPrefix: prefixWithin(top, root), gitSettings, ignorecase };
    const none = { bytes: newMatcher(checkout), text: newMatcher(checkout), areAlike: true };
    return new IgnoreRules(none, checkout, []).withRepository(top, '', '');
  }

  /** All the rules that reach a root on disk from outside it. */
  static async above(root: string, gitSettings: readonly GitSettings[]): Promise<IgnoreRules> {
    const rules = await IgnoreRules.ofRepository(root, gitSettings);
    return rules.withFoldersAbove(root, (up) => readRulesBytes(join(root, up, '.gitignore')));
  }

  /** Adds the `.gitignore` of each folder above the root. `read` is given the way there, such as `../`. */
  withFoldersAbove(root: string, read: (up: string) => Buffer): IgnoreRules {
    return foldersFromTop(this.checkout.top, root).reduce<IgnoreRules>(
      (rules, { base, up }) => rules.with(read(up), base, `${up}.gitignore`),
      this,
    );
  }

  /** The rules inside a folder on disk, which is `prefix` within the root and has the entries `names`. */
  async inside(folder: string, prefix: string, names: readonly string[]): Promise<IgnoreRules> {
    const base = this.checkout.rootPrefix + prefix;
    const rules = prefix !== '' && names.includes('.git') ? await this.withRepository(folder, base, prefix) : this;
    return names.includes('.gitignore')
      ? rules.withGitignore(prefix, readRulesBytes(join(folder, '.gitignore')))
      : rules;
  }

  /** The rules inside the folder `prefix`, given the content of its `.gitignore`. */
  withGitignore(prefix: string, content: Buffer): IgnoreRules {
    return this.with(content, this.checkout.rootPrefix + prefix, `${prefix}.gitignore`);
  }

  /** The rule that ignores a path, in words. A folder's path ends with `/`. */
  ruleAgainst(path: string): string | undefined {
    if (this.sources.length === 0) return undefined;
    const { bytes, text, areAlike } = this.matchers;
    const whole = this.checkout.rootPrefix + path;
    const rule = ruleIn(text, whole);
    if (rule !== undefined) return rule;
    const spelled = spellBytes(Buffer.from(whole));
    return areAlike && spelled === whole ? undefined : ruleIn(bytes, spelled);
  }

  private async withRepository(top: string, base: string, prefix: string): Promise<IgnoreRules> {
    const files = await Promise.all(
      this.checkout.gitSettings.map((settings) => new Git(top, settings).userIgnoreFile()),
    );
    return [...new Set(files)]
      .reduce<IgnoreRules>((rules, file) => rules.with(readRulesBytes(file), base, "the user's git ignore file"), this)
      .with(
        readRulesBytes(join(findGitFolders(top).commonFolder, 'info', 'exclude')),
        base,
        `${prefix}.git/info/exclude`,
      );
  }

  private with(content: Buffer, base: string, shownAs: string): IgnoreRules {
    if (content.length === 0) return this;
    const toRules = (lines: readonly { pattern: string; shown: string }[], folder: string) =>
      lines.flatMap(({ pattern, shown }, at) =>
        pattern.trim() === '' || pattern.startsWith('#')
          ? []
          : { pattern: rebased(pattern, folder), mark: `"${shown}" at ${shownAs}:${at + 1}` },
      );
    const byteLines = linesOfBytes(content).map((line) => ({
      // Paths are compared in NFC, whichever form the disk has.
      pattern: spellBytes(isUtf8(line) ? Buffer.from(line.toString().normalize('NFC')) : line),
      shown: line.toString(),
    }));
    const textLines = savedText(content)
      .split(/\r\n?|\n/)
      .map((line) => ({ pattern: line, shown: line }));
    const [asBytes, asText] = [toRules(byteLines, spellBytes(Buffer.from(base))), toRules(textLines, base)];
    const { bytes, text, areAlike } = this.matchers;
    const matchers = {
      bytes: newMatcher(this.checkout).add(bytes).add(asBytes),
      text: newMatcher(this.checkout).add(text).add(asText),
      areAlike: areAlike && JSON.stringify(asBytes) === JSON.stringify(asText),
    };
    return new IgnoreRules(matchers, this.checkout, [...this.sources, content]);
  }
}

function newMatcher({ ignorecase }: Checkout): Ignore {
  return ignore({ ignorecase, allowRelativePaths: true });
}

function ruleIn(matcher: Ignore, path: string): string | undefined {
  const { ignored, rule } = matcher.test(path);
  return ignored ? (rule?.mark ?? "git's ignore rules") : undefined;
}

/** A character for each byte. Those past ASCII become private-use ones, which have no case and are not white space. */
function spellBytes(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[\x80-\xFF]/g, (byte) => String.fromCharCode(0xf000 + byte.charCodeAt(0)));
}

/**
 * An ignore file may hold a single Japanese word, which is too little to tell among all the encodings that served files
 * may have. So only Unicode's and the Japanese ones are tried, in a fixed order.
 */
function savedText(content: Buffer): string {
  const from = Encoding.detect(content, ['UTF8', ...Encoding.orders]) || 'UTF8';
  const text = Buffer.from(Encoding.convert(content, { from, to: 'UTF8', type: 'arraybuffer' })).toString();
  return text.replace(/^\uFEFF/, '').normalize('NFC');
}

function rebased(line: string, base: string): string {
  if (base === '') return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = /\/./.test(pattern.trimEnd());
  return `${negation}/${base.replace(/[*?[\]\\]/g, '\\$&')}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
