/**
 * The one small language into which every grammar's syntax tree is lowered. It keeps only what can decide a route:
 * strings, names, calls, functions, classes and their annotations.
 */

export type Expression =
  | { kind: 'text'; text: string }
  /** A concatenation or a template. */
  | { kind: 'join'; parts: Expression[] }
  | { kind: 'name'; name: string }
  | { kind: 'member'; of: Expression; name: string }
  /** An array, a dictionary or, with a type, a struct. */
  | { kind: 'list'; entries: Entry[]; type?: Expression }
  | { kind: 'import'; from: string }
  /** Takes in every name of a module. */
  | { kind: 'import all'; from: Expression }
  | { kind: 'assign'; target: Expression; value: Expression; declares?: boolean; type?: Expression }
  | { kind: 'loop'; names: string[]; over: Expression; body: Expression }
  | { kind: 'return'; value: Expression }
  /** Anything else. Its parts are run, and its value is unknown. */
  | { kind: 'block'; body: Expression[]; hasScope?: boolean }
  | CallExpression
  | FunctionExpression
  | ClassExpression;

/** An argument, or an item of a list. */
export interface Entry {
  key?: string;
  value: Expression;
  isSpread?: boolean;
}

/** A call, a construction or an annotation. */
export interface CallExpression {
  kind: 'call';
  callee: Expression;
  args: Entry[];
  line: number;
}

export interface Parameter {
  name: string;
  type?: Expression;
  fallback?: Expression;
}

export interface FunctionExpression {
  kind: 'function';
  name?: string;
  line: number;
  parameters: Parameter[];
  /** Left out where the text shows that it has nothing to do with routes. */
  body?: Expression;
  /** Whether its text has any of the words with which routes are declared. */
  mayRoute: boolean;
  annotations: CallExpression[];
  /** What a method of Go, or an extension method of C#, is called on. */
  receiver?: Parameter;
  result?: Expression;
  isPublic?: boolean;
}

export interface ClassExpression {
  kind: 'class';
  name: string;
  line: number;
  bases: Expression[];
  annotations: CallExpression[];
  body: Expression[];
  /** An interface is abstract too. */
  isAbstract?: boolean;
}

export const NOTHING: Expression = { kind: 'block', body: [] };

export const text = (text: string): Expression => ({ kind: 'text', text });
export const named = (name: string): Expression => ({ kind: 'name', name });
export const member = (of: Expression, name: string): Expression => ({ kind: 'member', of, name });
export const block = (body: Expression[]): Expression => ({ kind: 'block', body });

export function declare(name: string, value: Expression, type?: Expression): Expression {
  return { kind: 'assign', target: named(name), value, declares: true, type };
}

/** `c` for `a.b.c` and for `a.b.c()`. */
export function lastName(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'call') return lastName(expression.callee);
  return expression && 'name' in expression ? expression.name : undefined;
}

/** The methods that a class itself declares. */
export function declaredMethods({ body }: ClassExpression): FunctionExpression[] {
  return body.flatMap((part) => (part.kind === 'assign' && part.value.kind === 'function' ? [part.value] : []));
}
