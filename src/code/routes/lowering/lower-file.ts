/** Parses a file and lowers it to expressions, through the cache of facts. */
import type { Pacer } from '../../../pacer.ts';
import type { Grammar } from '../../grammars.ts';
import { FactCache } from '../../syntax.ts';
import type { Expression } from '../expression.ts';
import { C_SHARP } from './lower-c-sharp.ts';
import { GO } from './lower-go.ts';
import { JAVA, KOTLIN } from './lower-jvm.ts';
import { PHP } from './lower-php.ts';
import { PYTHON } from './lower-python.ts';
import { RUBY } from './lower-ruby.ts';
import { TYPESCRIPT } from './lower-typescript.ts';
import { Lowerer, type LoweringRules, statementsIn } from './lowerer.ts';

const RULES: Record<Grammar, LoweringRules> = {
  'c-sharp': C_SHARP,
  go: GO,
  java: JAVA,
  kotlin: KOTLIN,
  php: PHP,
  python: PYTHON,
  ruby: RUBY,
  tsx: TYPESCRIPT,
  typescript: TYPESCRIPT,
};

const cache = new FactCache<Expression[]>();

const flatten = (part: Expression): Expression[] =>
  part.kind === 'block' && !part.hasScope ? part.body.flatMap(flatten) : [part];

/** A file's statements. Undefined if it is too long, or the time ran out. */
export function lowerFile(grammar: Grammar, text: string, pacer: Pacer): Promise<Expression[] | undefined> {
  return cache.take(grammar, RULES[grammar].prepare?.(text) ?? text, pacer, async (root) => {
    const lowerer = new Lowerer(RULES[grammar]);
    const statements: Expression[] = [];
    for (const node of statementsIn(root)) {
      if (pacer.due && !(await pacer.proceed())) return undefined;
      statements.push(lowerer.lower(node));
    }
    return statements.flatMap(flatten);
  });
}
