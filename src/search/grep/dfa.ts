/**
 * A lazy DFA over re2js's program. A state is a set of the program's instructions, made when the text first leads to
 * it. From then on a character costs one look-up in `table`.
 */

import type { RE2JS } from 're2js';
import { doubled } from '../../collections.ts';

/** re2js's compiled program, which it exposes but does not export the types of. Its version is pinned for that. */
export interface Program {
  inst: Instruction[];
  start: number;
}

export interface Instruction {
  op: number;
  out: number;
  /** The second branch of an `alt`, or the conditions of an `emptyWidth`. */
  arg: number;
  runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

/** `rune` and all above it consume a character. */
export const Op = { alt: 1, altMatch: 2, capture: 3, emptyWidth: 4, fail: 5, match: 6, nop: 7, rune: 8, rune1: 9 };

/** The bits of an `emptyWidth`. Each line is a text of its own, so its ends are both a line's and a text's. */
const Condition = { start: 1 | 4, end: 2 | 8, wordBoundary: 16, noWordBoundary: 32 };

export function programOf(pattern: RE2JS): Program {
  return pattern.re2().prog;
}

/**
 * A state is the offset of its row. A row has a column for each byte, of which only ASCII's are ever filled, and then
 * one for each class of other characters.
 */
const ROW = 384;
const FIRST_CLASS = 256;
const ASCII = 128;
const NEWLINE = 0x0a;
/**
 * `UNKNOWN` and `MATCH` stand in the table in place of a next state. Their own rows lead only to `UNKNOWN`, so a scan
 * can take several steps and check for them once.
 */
export const UNKNOWN = 0;
export const MATCH = ROW;
export const LINE_START = 2 * ROW;

/** Some patterns have exponentially many states. Past these, the search is left to re2js. */
const MAX_STATES = 4096;
const MAX_WORK = 3_000_000;

export class DfaTooLarge extends Error {}

interface State {
  /** The instructions that the last character led to. */
  threads: number[];
  isAfterWord: boolean;
}

const isWordCharacter = (rune: number): boolean => rune < ASCII && /\w/.test(String.fromCharCode(rune));

export class Dfa {
  /** It is replaced as it grows. */
  table = new Int32Array(16 * ROW);
  /** The column of each character of the basic plane that has been met; 0 for the others. */
  readonly columns = new Uint16Array(0x10000);
  /** False if every match needs a character beyond ASCII. */
  readonly canMatchAscii: boolean;

  private readonly states: State[] = [UNKNOWN, MATCH, LINE_START].map(() => ({ threads: [], isAfterWord: false }));
  private readonly stateByKey = new Map<string, number>();
  private readonly columnByClass = new Map<string, number>();
  private readonly seesWords: boolean;
  private work = 0;

  constructor(private readonly program: Program) {
    const boundaries = Condition.wordBoundary | Condition.noWordBoundary;
    this.seesWords = program.inst.some(({ op, arg }) => op === Op.emptyWidth && arg & boundaries);
    const takesAscii = (at: number): boolean =>
      Array.from({ length: ASCII }).some((_, rune) => program.inst[at].matchRune(rune));
    this.canMatchAscii = this.reach([], -1, takesAscii).matches;
  }

  /** Works out an `UNKNOWN` transition, or one on a character whose column is not known yet. */
  next(state: number, rune: number): number {
    const column = rune < ASCII ? rune : this.assignColumn(rune);
    if (this.table[state + column] === UNKNOWN) {
      const next = this.follow(state, rune);
      this.table[state + column] = next;
    }
    return this.table[state + column];
  }

  private follow(state: number, rune: number): number {
    const { threads, isAfterWord } = this.states[state / ROW];
    const isWord = this.seesWords && isWordCharacter(rune);
    const conditions =
      (state === LINE_START ? Condition.start : 0) |
      (rune === NEWLINE ? Condition.end : 0) |
      (isWord === isAfterWord ? Condition.noWordBoundary : Condition.wordBoundary);
    const { consuming, matches } = this.reach(threads, conditions);
    if (matches) return MATCH;
    if (rune === NEWLINE) return LINE_START;
    const { inst } = this.program;
    const onward = new Set(consuming.filter((at) => inst[at].matchRune(rune)).map((at) => inst[at].out));
    return this.internState({ threads: [...onward].sort((a, b) => a - b), isAfterWord: isWord });
  }

  /**
   * Follows these threads, and a new one from the program's start, through the instructions that consume no character.
   * It also goes through those that `passes` allows.
   */
  private reach(
    threads: readonly number[],
    conditions: number,
    passes?: (instruction: number) => boolean,
  ): { consuming: number[]; matches: boolean } {
    const reached = new Set([...threads, this.program.start]);
    const consuming: number[] = [];
    for (const at of reached) {
      const { op, out, arg } = this.program.inst[at];
      if (op === Op.match) return { consuming, matches: true };
      if (op === Op.alt || op === Op.altMatch) reached.add(arg);
      if (op >= Op.rune && !passes?.(at)) consuming.push(at);
      else if (op !== Op.fail && !(op === Op.emptyWidth && arg & ~conditions)) reached.add(out);
    }
    this.spend(reached.size);
    return { consuming, matches: false };
  }

  private internState(state: State): number {
    const key = `${state.isAfterWord} ${state.threads}`;
    const known = this.stateByKey.get(key);
    if (known !== undefined) return known;
    if (this.states.length === MAX_STATES) throw new DfaTooLarge();
    const offset = ROW * (this.states.push(state) - 1);
    this.stateByKey.set(key, offset);
    if (offset === this.table.length) this.table = doubled(this.table);
    return offset;
  }

  /** Characters that every instruction treats alike share a column. */
  private assignColumn(rune: number): number {
    if (this.columns[rune]) return this.columns[rune];
    const { inst } = this.program;
    this.spend(inst.length);
    const key = inst.map((instruction) => Number(instruction.op >= Op.rune && instruction.matchRune(rune))).join('');
    const column = this.columnByClass.get(key) ?? FIRST_CLASS + this.columnByClass.size;
    if (column === ROW) throw new DfaTooLarge();
    this.columnByClass.set(key, column);
    if (rune < this.columns.length) this.columns[rune] = column;
    return column;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) throw new DfaTooLarge();
  }
}
