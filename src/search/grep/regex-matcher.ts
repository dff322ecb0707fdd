/**
 * Matches a client's regex within limits on its size and time: by a DFA where that stays small, and otherwise by re2js.
 */
import { type Context, createContext, runInContext } from 'node:vm';
import { RE2JS, RE2JSException, RE2JSSyntaxException } from 're2js';
import { MAX_REGEX_STEPS } from '../../limits.ts';
import { Dfa, DfaTooLarge, type Instruction, Op, type Program, programOf } from './dfa.ts';
import { matchOffsets } from './dfa-scan.ts';
import { type LineMatch, type LineMatcher, linesAt, PatternError } from './line-matcher.ts';
import { MATCHED, type Prefilter, START, stepRequiring } from './prefilter.ts';

/** re2js takes time in proportion to characters times instructions. Up to this product, it needs no timeout. */
const SAFE_COST = 2_000_000;
/** Repeats multiply a pattern by 1,000 at most, so one of up to this length compiles quickly. */
const SAFE_SOURCE_LENGTH = 100;
const COSTLY_STEP_MS = 250;
/** The time for finding where the match is in its line, for all the lines of a page together. */
const FOCUS_MS = 500;
/** Each may take a pass over the rest of its line. */
const MOST_RANGES = 20;

export class RegexMatcher implements LineMatcher {
  readonly prefilter: Prefilter;
  readonly literalSteps: LiteralSteps;
  abandonedLines = 0;
  private pattern: RE2JS;
  /** Dropped once it has grown too large. */
  private dfa?: Dfa;
  private readonly longestSafeText: number;
  private focusMsLeft = FOCUS_MS;

  constructor(private readonly source: string) {
    const mayExplode = source.length > SAFE_SOURCE_LENGTH && /\{\d/.test(source);
    const pattern = mayExplode ? withinTime(() => compile(source), COSTLY_STEP_MS) : compile(source);
    if (!pattern || pattern.programSize() > MAX_REGEX_STEPS) throw new PatternError();
    this.pattern = pattern;
    this.literalSteps = findLiterals(programOf(pattern));
    this.prefilter = new Map(
      [...this.literalSteps].map(([node, { literals, next }]) => [node, stepRequiring(literals, next)]),
    );
    this.dfa = new Dfa(programOf(pattern));
    this.longestSafeText = SAFE_COST / pattern.programSize();
  }

  matchesIn(block: Buffer): LineMatch[] {
    try {
      if (this.dfa) return linesAt(block, matchOffsets(this.dfa, block));
    } catch (error) {
      if (!(error instanceof DfaTooLarge)) throw error;
      this.dfa = undefined;
    }
    return this.testEachLine(block);
  }

  private testEachLine(block: Buffer): LineMatch[] {
    const text = block.toString();
    const lines: LineMatch[] = [];
    let start = 0;
    this.limited(text, COSTLY_STEP_MS, () => {
      for (let place = 0; start < text.length; place++) {
        const end = text.indexOf('\n', start);
        if (this.pattern.test(text.slice(start, end))) lines.push({ line: place });
        start = end + 1;
      }
      return true;
    });
    this.abandonedLines += text.slice(start).split('\n').length - 1;
    return lines;
  }

  focusIn(line: string): number {
    return this.rangesIn(line, 1)[0]?.[0] ?? 0;
  }

  /** The first matches in a line. None once the page's time for this is spent. */
  rangesIn(line: string, most = MOST_RANGES): [start: number, end: number][] {
    if (this.focusMsLeft <= 0) return [];
    const started = performance.now();
    const ranges = this.limited(line, Math.ceil(this.focusMsLeft), () => {
      const matcher = this.pattern.matcher(line);
      const found: [number, number][] = [];
      while (found.length < most && matcher.find()) found.push([matcher.start(), matcher.end()]);
      return found;
    });
    this.focusMsLeft -= performance.now() - started;
    return ranges ?? [];
  }

  private limited<T>(text: string, timeout: number, work: () => T): T | undefined {
    const result = text.length <= this.longestSafeText ? work() : withinTime(work, timeout);
    // It may have been stopped halfway through changing its caches.
    if (result === undefined) this.pattern = compile(this.source);
    return result;
  }
}

let context: Context | undefined;

/** A script's timeout is the one way to interrupt synchronous code on this thread. */
function withinTime<T>(work: () => T, timeout: number): T | undefined {
  context ??= createContext();
  context.work = work;
  try {
    return runInContext('work()', context, { timeout });
  } catch (error) {
    // It comes from the other context, so it is no instance of our Error.
    if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return undefined;
  } finally {
    context.work = undefined;
  }
}

function compile(source: string): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    const isSyntax = error instanceof RE2JSSyntaxException;
    throw new PatternError({
      description: isSyntax ? error.getDescription() : error.message,
      piece: (isSyntax && error.getPattern()) || '',
    });
  }
}

/** The graph of a `Prefilter`, with each step's literals as text. */
export type LiteralSteps = Map<number, { literals: string[]; next: number[] }>;

const CONSUMES_NOTHING = [Op.capture, Op.emptyWidth, Op.nop];

/** Reads a pattern's literals off its program, so that no second parser can disagree about the syntax. */
function findLiterals({ inst, start }: Program): LiteralSteps {
  // Instruction 0 is always `fail`, which leaves its number free for the start.
  const steps: LiteralSteps = new Map([[START, { literals: [], next: start === 0 ? [] : [start] }]]);
  for (const { next } of steps.values()) {
    for (const node of next) {
      if (node === MATCHED || steps.has(node)) continue;
      const literals = [''];
      let at = inst[node];
      for (; ![Op.alt, Op.altMatch, Op.match, Op.fail].includes(at.op); at = inst[at.out]) {
        const character = literalOf(at);
        if (character !== undefined) literals[literals.length - 1] += character;
        else if (!CONSUMES_NOTHING.includes(at.op)) literals.push('');
      }
      const onward =
        at.op === Op.match ? [MATCHED] : at.op === Op.fail ? [] : [at.out, at.arg].filter((to) => to !== 0);
      steps.set(node, { literals, next: onward });
    }
  }
  return steps;
}

/**
 * The one character that an instruction needs, if the signatures can check for it. They ignore only ASCII case, so a
 * caseless `k` or `s` is no literal: it also matches the Kelvin sign or the long s.
 */
function literalOf({ op, runes }: Instruction): string | undefined {
  if (op === Op.rune1) return String.fromCodePoint(runes[0]);
  const caseless = op === Op.rune && runes.length === 1 ? String.fromCodePoint(runes[0]) : '';
  return /^[a-jl-rt-z]$/i.test(caseless) ? caseless : undefined;
}
