/** Walks a syntax tree with one grammar's table of rules, and has the pieces that those rules share. */
import {
  byNodeType,
  child,
  children,
  field,
  fieldText,
  hasToken,
  lineOf,
  type MaybeNode,
  type SyntaxNode,
} from '../../syntax-nodes.ts';
import {
  block,
  type CallExpression,
  type ClassExpression,
  declare,
  type Entry,
  type Expression,
  type FunctionExpression,
  member,
  NOTHING,
  named,
  text,
} from '../expression.ts';

export type LoweringRule = (node: SyntaxNode, lowerer: Lowerer) => Expression;

export interface LoweringRules {
  /** By the type of node; a key may list several. Any other node is a block of its children. */
  nodes: Record<string, LoweringRule>;
  /** Rewrites what the grammar would misread. Every line keeps its number. */
  prepare?(text: string): string;
  /** An argument or an item that has a key or is spread. */
  entry?(node: SyntaxNode, lowerer: Lowerer): Entry | Entry[] | undefined;
  /** Words without which a function declares no route. Absent where only annotations declare them. */
  routingWords?: RegExp;
}

const MAX_DEPTH = 250;
/** A function this short may just return a prefix, or hand a router on. */
const SHORT_FUNCTION_CHARS = 400;
const STRING_PIECE = /(content|fragment|escape_sequence)$/;
const STRING_PUNCTUATION = /^(string_(start|end)|interpolation_(start|quote))$/;

export const unquoted = (name: string): string => name.replace(/^['"]|['"]$/g, '');

/** A stretch with a syntax error counts as one, since the statements inside it may be whole. */
export function statementsIn(node: MaybeNode): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter((each) => !each.isExtra || each.isError);
}

/** A class that is bound to its own name. */
export function declareClass(name: SyntaxNode, parts: Omit<ClassExpression, 'kind' | 'name' | 'line'>): Expression {
  return declare(name.text, { kind: 'class', name: name.text, line: lineOf(name), ...parts });
}

/** A type or a qualified name, without its type arguments and pointer marks. */
export function dotted(name: string | undefined): Expression | undefined {
  const [first, ...rest] = /^[\s:*?&\\]*([\w.\\]+)/.exec(name ?? '')?.[1].split(/[.\\]/) ?? [];
  return first ? rest.reduce(member, named(first)) : undefined;
}

export const asName: LoweringRule = (node) => named(node.text);
export const asNothing: LoweringRule = () => NOTHING;
export const asText: LoweringRule = (node) => text(node.text);
export const asFirstChild: LoweringRule = (node, lowerer) => lowerer.lower(child(node));
export const asList: LoweringRule = (node, lowerer) => ({ kind: 'list', entries: lowerer.entries(node) });
export const asScope: LoweringRule = (node, lowerer) => ({ kind: 'block', body: lowerer.all(node), hasScope: true });
export const asReturn: LoweringRule = (node, lowerer) => ({ kind: 'return', value: asFirstChild(node, lowerer) });

export const asString: LoweringRule = (node, lowerer) => {
  const parts = children(node).flatMap((part) => {
    if (STRING_PUNCTUATION.test(part.type)) return [];
    return STRING_PIECE.test(part.type) ? text(part.text.replaceAll('\\\\', '\\')) : lowerer.lower(part);
  });
  return parts.length === 1 && parts[0].kind === 'text' ? parts[0] : { kind: 'join', parts: [text(''), ...parts] };
};

export function asMember(of: string, name: string): LoweringRule {
  return (node, lowerer) => member(lowerer.field(node, of), fieldText(node, name));
}

/** A binary expression, which is a concatenation if it has this operator. */
export function asJoin(operator: string): LoweringRule {
  return (node, lowerer) => {
    const parts = lowerer.all(node);
    return hasToken(node, operator) ? { kind: 'join', parts } : block(parts);
  };
}

export const asAssignment: LoweringRule = (node, lowerer) => {
  const [target, right] = [lowerer.field(node, 'left'), lowerer.field(node, 'right')];
  const appends = hasToken(node, '+=') || hasToken(node, '.=');
  const value: Expression = appends ? { kind: 'join', parts: [target, right] } : right;
  return { kind: 'assign', target, value, type: dotted(field(node, 'type')?.text) };
};

export class Lowerer {
  private readonly byType: Map<string, LoweringRule>;
  private depth = 0;

  constructor(private readonly rules: LoweringRules) {
    this.byType = byNodeType(rules.nodes);
  }

  lower(node: MaybeNode): Expression {
    if (!node || this.depth > MAX_DEPTH) return NOTHING;
    this.depth++;
    const rule = this.byType.get(node.type);
    const parts = rule ? [] : this.all(node).filter((part) => part !== NOTHING);
    const lowered = rule?.(node, this) ?? (parts.length > 0 ? block(parts) : NOTHING);
    this.depth--;
    return lowered;
  }

  field(node: MaybeNode, name: string): Expression {
    return this.lower(field(node, name));
  }

  all(node: MaybeNode): Expression[] {
    return statementsIn(node).map((each) => this.lower(each));
  }

  /** The members of a class, with declarations of several names taken apart. */
  members(node: MaybeNode): Expression[] {
    const flatten = (part: Expression): Expression[] => (part.kind === 'block' ? part.body.flatMap(flatten) : [part]);
    return this.all(node).flatMap(flatten);
  }

  entries(node: MaybeNode): Entry[] {
    return children(node).flatMap((each) => this.rules.entry?.(each, this) ?? { value: this.lower(each) });
  }

  /** `at` is the node whose line the call is given. In a chain, that is the method's name. */
  call(callee: Expression | undefined, args: MaybeNode, at: SyntaxNode): CallExpression {
    return { kind: 'call', callee: callee ?? NOTHING, args: this.entries(args), line: lineOf(at) };
  }

  /** A decorator, with or without arguments. */
  decorator(node: SyntaxNode): CallExpression {
    const value = asFirstChild(node, this);
    return value.kind === 'call' ? value : this.call(value, undefined, node);
  }

  function(node: SyntaxNode, parts: Partial<FunctionExpression>): FunctionExpression {
    const { routingWords } = this.rules;
    const name = field(node, 'name');
    const mayRoute = routingWords?.test(node.text) ?? false;
    const isKept = mayRoute || (routingWords && node.endIndex - node.startIndex < SHORT_FUNCTION_CHARS);
    const lowered = isKept ? this.field(node, 'body') : undefined;
    return {
      kind: 'function',
      name: name?.text,
      line: lineOf(name ?? node),
      parameters: [],
      annotations: [],
      body: !lowered || lowered.kind === 'block' ? lowered : { kind: 'return', value: lowered },
      mayRoute,
      ...parts,
    };
  }

  /** A function that is bound to its own name. */
  declaration(node: SyntaxNode, parts: Partial<FunctionExpression>): Expression {
    const lowered = this.function(node, parts);
    return declare(lowered.name ?? '', lowered);
  }
}
