import { MATCHED, type Prefilter, START, stepRequiring } from './prefilter.ts';
import { type Instruction, Op, type Program } from './program.ts';

const CONSUMES_NOTHING = [Op.capture, Op.emptyWidth, Op.nop];

/** Reads a pattern's literals off its program, so that no second parser can disagree about the syntax. */
export function prefilterOf({ inst, start }: Program): Prefilter {
  // Instruction 0 is always `fail`, which leaves its number free for the start.
  const prefilter: Prefilter = new Map([[START, stepRequiring([], start === 0 ? [] : [start])]]);
  for (const { next } of prefilter.values()) {
    for (const node of next) {
      if (node === MATCHED || prefilter.has(node)) continue;
      const literals = [''];
      let at = inst[node];
      for (; ![Op.alt, Op.altMatch, Op.match, Op.fail].includes(at.op); at = inst[at.out]) {
        const character = literalOf(at);
        if (character !== undefined) literals[literals.length - 1] += character;
        else if (!CONSUMES_NOTHING.includes(at.op)) literals.push('');
      }
      const onward =
        at.op === Op.match ? [MATCHED] : at.op === Op.fail ? [] : [at.out, at.arg].filter((to) => to !== 0);
      prefilter.set(node, stepRequiring(literals, onward));
    }
  }
  return prefilter;
}

/** Signatures ignore ASCII case only, and without case `k` and `s` also match the Kelvin sign and the long s. */
function literalOf({ op, runes }: Instruction): string | undefined {
  if (op === Op.rune1) return String.fromCodePoint(runes[0]);
  const caseless = op === Op.rune && runes.length === 1 ? String.fromCodePoint(runes[0]) : '';
  return /^[a-jl-rt-z]$/i.test(caseless) ? caseless : undefined;
}
