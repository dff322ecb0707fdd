/** The places where the searched name stands in one text, and what each turns out to be. */
import { floorIndex } from '../../collections.ts';
import type { SyntaxNode } from '../syntax-nodes.ts';
import type { Expression, Mention, MentionKind } from './facts.ts';

type Range = Pick<SyntaxNode, 'startIndex' | 'endIndex'>;

const STRING_NODE = /string|heredoc|nowdoc|^jsx_text$|^text$|^regex_pattern$/;
/** How far to look on each side of a word in a string, to tell a sentence from a name. */
const NEARBY_CHARS = 80;
/** What stands before a string that names a method to be called. */
const REFLECTION = /(?:attr|Method|MethodByName|method_exists|spyOn|\bOn|\bmethod)\([^()\n]*["'`]$|[#$]\{[\w.]*$/;

export class Occurrences {
  readonly all: { range: Range; spelling: string }[] = [];
  private readonly offsets: number[] = [];
  private readonly findings = new Map<number, MentionKind>();
  private readonly masks: Set<number>;

  constructor(
    private readonly text: string,
    pattern: RegExp,
  ) {
    for (const match of text.matchAll(pattern)) {
      this.offsets.push(match.index);
      const range = { startIndex: match.index, endIndex: match.index + match[0].length };
      this.all.push({ range, spelling: match[0] });
    }
    this.masks = new Set(Array.from(text.matchAll(/\[MASKED\]/g), ({ index }) => index));
  }

  /** A mask can parse as an array, which the code never held. */
  isMask(node: SyntaxNode): boolean {
    return this.masks.has(node.startIndex);
  }

  within(range: Range): boolean {
    if (this.offsets.length === 0) return false;
    const last = this.offsets[floorIndex(this.offsets, range.endIndex - 1)];
    return range.startIndex <= last && last < range.endIndex;
  }

  /** The first finding for a place stands. */
  record(range: Range, finding: MentionKind): void {
    if (!this.within(range)) return;
    const { startIndex, endIndex } = range;
    for (let at = floorIndex(this.offsets, endIndex - 1); at >= 0 && this.offsets[at] >= startIndex; at--) {
      if (!this.findings.has(at)) this.findings.set(at, finding);
    }
  }

  /** Broken code may have lost a declaration, so nothing in it is resolved. */
  distrust(range: Range): void {
    this.record(range, { kind: 'unread' });
  }

  markSupertype(type: Expression): void {
    const named = type.kind === 'generic' ? type.base : type;
    for (const finding of this.findings.values()) {
      if (finding.kind === 'reference' && finding.expression === named) finding.isSupertype = true;
    }
  }

  /** Every occurrence in turn. The tree says which of those that no rule recorded are in comments and strings. */
  *mentions(root: SyntaxNode): Generator<Mention> {
    let line = 1;
    let lineEnd = this.text.indexOf('\n');
    for (const [at, offset] of this.offsets.entries()) {
      for (; lineEnd >= 0 && lineEnd < offset; lineEnd = this.text.indexOf('\n', lineEnd + 1)) line++;
      yield { line, ...(this.findings.get(at) ?? this.classify(root, offset, this.all[at].range.endIndex)) };
    }
  }

  private classify(root: SyntaxNode, start: number, end: number): MentionKind {
    const node = root.descendantForIndex(start, end);
    if (node?.type.includes('comment')) return { kind: 'comment' };
    // A keyword, such as the `get` of an accessor, names nothing. One that serves as a name is alone in its node.
    if (node && !node.isNamed && (node.parent?.childCount ?? 0) > 1) return { kind: 'label' };
    if (!node || !STRING_NODE.test(node.type)) return { kind: 'unread' };
    // A string that is a statement of its own documents the code, as in Python.
    if (node.parent?.parent?.type === 'expression_statement') return { kind: 'comment' };
    const before = this.text.slice(Math.max(0, start - NEARBY_CHARS), start);
    const after = this.text.slice(end, end + NEARBY_CHARS);
    const isWord = /([\w,:] |[-/])$/.test(before) || /^([,:.]? \w|[-/])/.test(after);
    if (REFLECTION.test(before) || (before.endsWith('.') && after.startsWith('(')))
      return { kind: 'string', reads: 'as code' };
    return { kind: 'string', reads: isWord && !/[.#:>]$/.test(before) ? 'as a word' : 'as a name' };
  }
}
