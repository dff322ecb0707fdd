export const CHECKED = '☑';
export const UNCHECKED = '☐';

/** Marks raised or lowered text. */
export type Script = '^' | '_';

/** A stretch of text in one style. */
export interface Run {
  text: string;
  struck?: boolean;
  script?: Script;
}

const TERM = /^(?:[-+−]?\d+(?:\.\d+)?|[\p{L}\p{N}]+|\([^()]*\))$/u;
/** Raised by custom, and clear without a mark: `®`, `※1`, `注2`, the end of `1st`. */
const PLAIN_WHEN_RAISED = /^[®™©°*＊※†‡注[]|^(?:st|nd|rd|th)$/;

/** Brackets an operand unless it is a single number or word. */
export function operand(text: string): string {
  return TERM.test(text) ? text : `(${text})`;
}

/** `^31`, `^(n+1)`. `next` is the text that follows, which must not read as part of it. */
function scripted(script: Script, text: string, next = ''): string {
  if (script === '^' && PLAIN_WHEN_RAISED.test(text)) return text;
  return script + (/^[A-Za-z\d]/.test(next) ? `(${text})` : operand(text));
}

/** The script of a `vertAlign` value. */
export function scriptOf(alignment: string | undefined): Script | undefined {
  if (alignment === 'superscript') return '^';
  return alignment === 'subscript' ? '_' : undefined;
}

/** Joins runs, with one pair of `~~` around each struck stretch of a line. */
export function joinRuns(runs: Run[]): string {
  let joined = '';
  let struck = '';
  const marked = () => struck.replace(/\S(?:.*\S)?/g, '~~$&~~');
  for (const run of runs.some(({ script }) => script) ? withScriptMarks(runs) : runs) {
    if (run.struck) struck += run.text;
    else if (run.text) {
      joined += (struck && marked()) + run.text;
      struck = '';
    }
  }
  return joined + marked();
}

function withScriptMarks(runs: Run[]): Run[] {
  const stretches: Run[] = [];
  for (const run of runs) {
    const last = stretches.at(-1);
    if (last && last.script === run.script && !last.struck === !run.struck) last.text += run.text;
    else if (run.text) stretches.push({ ...run });
  }
  return stretches.map((run, index) => {
    // With nothing before it, the text is only small print.
    if (!run.script || !/\S$/.test(stretches[index - 1]?.text ?? '')) return run;
    const { script, text } = run;
    const next = /\S$/.test(text) ? stretches[index + 1]?.text : '';
    return { ...run, text: text.replace(/\S(?:.*\S)?/, (core) => scripted(script, core, next)) };
  });
}
