/** Reads the encodings that attributes files declare with git's `working-tree-encoding`. */
import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import { NAMES_IGNORE_CASE } from '../letter-case.ts';

interface EncodingRule {
  /** The folder of its `.gitattributes`: empty, or ending with `/`. */
  base: string;
  pattern: string;
  /** Absent where the attribute is unset. */
  encoding?: string;
  /** The highest one that matches wins. */
  rank: number;
  matches: (path: string) => boolean;
}

const ATTRIBUTE = /^[-!]?working-tree-encoding(?:=(.+))?$/;

/** Git takes iconv's names. These are the ones that WHATWG spells differently. */
const ICONV_NAMES: [name: RegExp, label: string][] = [
  [/^utf-?16([lb]e)?(-bom)?$/, 'utf-16$1'],
  [/^(cp932|ibm-?943|sjis.*|shift[-_]?jis.*)$/, 'shift_jis'],
  [/^euc-?jp.*$/, 'euc-jp'],
  [/^(cp|ms|windows-)936$|^euc-?cn$/, 'gbk'],
  [/^(cp949|uhc|euckr)$/, 'euc-kr'],
  [/^cp950$/, 'big5'],
  [/^latin-(\d)$/, 'latin$1'],
];

/** What git's `working-tree-encoding` attribute says of each file. Paths start at the top of the checkout. */
export class DeclaredEncodings {
  private readonly declarations: EncodingRule[] = [];
  private readonly macros = new Map<string, string[]>();
  private readonly nestedRepositories: string[] = [];

  /** Adds the attributes of the folder `base`. Later ones win, and those of `.git/info/attributes` outrank all others. */
  add(base: string, text: string, outranksAll = false): void {
    const { macros } = this;
    if (macros.size === 0 && !text.includes('working-tree-encoding')) return;
    for (const line of text.split(/\r?\n/)) {
      const [, quoted, plain, rest = ''] = /^\s*(?:"([^"]+)"|([^\s#!]\S*))\s(.*)/.exec(line) ?? [];
      const pattern = quoted ?? plain;
      const attributes = rest.split(/\s+/).flatMap((attribute) => macros.get(attribute) ?? attribute);
      const setting = attributes.map((attribute) => ATTRIBUTE.exec(attribute)).findLast(Boolean);
      if (!setting) continue;
      if (pattern.startsWith('[attr]')) macros.set(pattern.slice('[attr]'.length), attributes);
      else {
        const rank = (outranksAll ? 2 ** 20 : base.length) * 2 ** 20 + this.declarations.length;
        const encoding = setting[1] && labelOf(setting[1]);
        this.declarations.push({ base, pattern, encoding, rank, matches: compilePattern(pattern) });
      }
    }
  }

  /** The attributes of the folders above do not reach into another repository. */
  addRepository(base: string): void {
    this.nestedRepositories.push(base);
  }

  of(path: string): string | undefined {
    if (this.declarations.length === 0) return undefined;
    const top = Math.max(0, ...this.nestedRepositories.map((base) => (path.startsWith(base) ? base.length : 0)));
    return this.declarations
      .filter(({ base, matches }) => base.length >= top && path.startsWith(base) && matches(path.slice(base.length)))
      .sort((a, b) => b.rank - a.rank)[0]?.encoding;
  }

  /** Changes when the declarations do. Absent if there are none. */
  get digest(): string | undefined {
    const inOrder = this.declarations.toSorted((a, b) =>
      a.base === b.base ? a.rank - b.rank : a.base < b.base ? -1 : 1,
    );
    const facts = JSON.stringify(inOrder.map(({ base, pattern, encoding }) => [base, pattern, encoding]));
    return inOrder.length > 0 ? createHash('sha256').update(facts).digest('hex').slice(0, 16) : undefined;
  }
}

function labelOf(iconvName: string): string {
  const name = iconvName.toLowerCase();
  const known = ICONV_NAMES.find(([pattern]) => pattern.test(name));
  return known ? name.replace(...known) : name;
}

/** Git's patterns have no groups and no braces, and without a `/` they match at any depth. */
function compilePattern(pattern: string): (path: string) => boolean {
  const placed = pattern.includes('/') ? pattern.replace(/^\/(?=.)/, '') : `**/${pattern}`;
  const options = { dot: true, nocase: NAMES_IGNORE_CASE, windows: false, posix: true };
  return picomatch(placed.normalize('NFC').replace(/(?<!\\)[(){}|+]/g, '\\$&'), options);
}
