/** Walks a syntax tree by a language's rules, and gives those rules the means to record facts. */
import { lineOf, type MaybeNode, type SyntaxNode } from '../syntax-nodes.ts';
import {
  type CallExpression,
  type Declaration,
  type Expression,
  enclosingScope,
  type FileFacts,
  isLocal,
  isReference,
  type LexicalScope,
  type Role,
  UNKNOWN,
} from './facts.ts';
import type { Occurrences } from './occurrences.ts';

/** Records what a node declares and mentions, and returns it as an expression if it is one. */
export type Rule =
  | ((node: SyntaxNode, builder: FactBuilder) => Expression | undefined)
  | ((node: SyntaxNode, builder: FactBuilder) => void);

/** Deeper syntax is left unread, so that no file can exhaust the stack. */
const MAX_DEPTH = 300;

interface FunctionParts {
  name?: MaybeNode;
  /** Declares the type parameters and the parameters, and returns the written result type. */
  header(declaration: Declaration): Expression | undefined;
  body?: MaybeNode;
  /** Whether the body is one expression, whose value is the result. */
  isExpression?: boolean;
  /** A constructor's body is always read, where it gives fields their types. */
  setsFields?: boolean;
}

interface TypeParts {
  name?: MaybeNode;
  form?: Declaration['form'];
  /** Declares the type parameters, and returns the supertypes. */
  header?: (() => Expression[] | undefined) | (() => void);
  body(declaration: Declaration): void;
}

export class FactBuilder {
  scope: LexicalScope;
  /** Bodies are read after the declarations around them, one at a time, so that the caller can yield in between. */
  readonly waiting: (() => void)[] = [];
  private depth = 0;
  private readonly texts = new Map<string, string>();

  constructor(
    readonly file: FileFacts,
    private readonly rules: ReadonlyMap<string, Rule>,
    readonly occurrences: Occurrences,
  ) {
    this.scope = { kind: 'module', file, names: new Map() };
  }

  read(node: MaybeNode): Expression {
    if (!node || this.depth > MAX_DEPTH || this.occurrences.isMask(node)) return UNKNOWN;
    this.depth++;
    const { type } = node;
    const rule = this.rules.get(type);
    if (!rule && type !== 'ERROR') this.readEach(node.namedChildren);
    const expression = rule?.(node, this);
    this.depth--;
    return expression ?? UNKNOWN;
  }

  readEach(nodes: readonly MaybeNode[]): Expression[] {
    return nodes.map((node) => this.read(node));
  }

  /** Undefined where no type is written. */
  readType(node: MaybeNode): Expression | undefined {
    return node ? withRole(this.read(node), 'type') : undefined;
  }

  readTypes(nodes: readonly SyntaxNode[]): Expression[] {
    return nodes.map((node) => withRole(this.read(node), 'type'));
  }

  /** A copy of the text. A slice would keep the whole file in memory. */
  text(source: SyntaxNode | string): string {
    const text = typeof source === 'string' ? source : source.text;
    const copy = this.texts.get(text) ?? Buffer.from(text).toString();
    this.texts.set(copy, copy);
    return copy;
  }

  newScope(kind: LexicalScope['kind'], owner?: Declaration): LexicalScope {
    return { kind, file: this.file, parent: this.scope, names: new Map(), owner };
  }

  within<T>(scope: LexicalScope, read: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = read();
    this.scope = outer;
    return result;
  }

  inBlock<T>(read: () => T): T {
    return this.within(this.newScope('block'), read);
  }

  /** Makes the current scope the inside of a namespace, whose other files it then sees. Imports stay outside it. */
  enterNamespace(namespace: string): void {
    const exported = { ...this.newScope('module'), namespace };
    this.file.exports.push(exported);
    this.scope = exported;
  }

  /** Lets the members of a module or type be named without a qualifier. */
  open(opened: Expression, scope = this.scope): void {
    scope.opens = [...(scope.opens ?? []), opened];
  }

  module(name: string): Expression {
    return { kind: 'module', name: this.text(name), file: this.file };
  }

  name(node: MaybeNode, role: Role = 'value'): Expression {
    if (!node) return UNKNOWN;
    const expression = {
      kind: 'name',
      name: this.text(node),
      role,
      scope: this.scope,
      offset: node.startIndex,
    } as const;
    this.occurrences.record(node, { kind: 'reference', expression });
    return expression;
  }

  /** `name` may be text that does not stand in the file. */
  member(object: Expression, name: MaybeNode | string, role: Role = 'value'): Expression {
    if (!name) return UNKNOWN;
    const expression = { kind: 'member', object, name: this.text(name), role, scope: this.scope } as const;
    if (typeof name !== 'string') this.occurrences.record(name, { kind: 'reference', expression });
    return expression;
  }

  /** `a.b.C`, whose first names are those of modules. */
  qualified(names: readonly SyntaxNode[], root = ''): Expression {
    return names.reduce((object, name) => this.member(object, name), this.module(root));
  }

  call(callee: Expression, args: Expression[], typeArgs: Expression[] = []): CallExpression {
    if (callee.kind === 'generic') return this.call(callee.base, args, callee.args);
    if (isReference(callee)) {
      callee.role = 'call';
      callee.argumentCount = args.length;
    }
    const call: CallExpression = { kind: 'call', callee, args, typeArgs };
    args.forEach((arg, position) => {
      if (arg.kind === 'literal') arg.declaration.passedTo = { call, position };
    });
    return call;
  }

  self(): Expression {
    let scope: LexicalScope | undefined = this.scope;
    while (scope && !scope.self) scope = scope.parent;
    return scope?.self ?? UNKNOWN;
  }

  super(): Expression {
    const self = this.self();
    return self.kind === 'self' ? { kind: 'super', declaration: self.declaration } : UNKNOWN;
  }

  label(node: MaybeNode): void {
    if (node) this.occurrences.record(node, { kind: 'label' });
  }

  /** `key` is the name under which the scope holds it, if that is not its own. */
  declare(
    kind: Declaration['kind'],
    name: MaybeNode | string,
    parts: Partial<Declaration> = {},
    key?: string,
  ): Declaration {
    const node = typeof name === 'string' ? undefined : name;
    const text = node ? this.text(node) : String(name ?? '');
    const line = node ? lineOf(node) : 1;
    const declaration: Declaration = { kind, name: text, line, scope: this.scope, ...parts };
    if (!text) return declaration;
    const { names } = declaration.scope;
    const namesakes = names.get(key ?? text);
    if (namesakes) namesakes.push(declaration);
    else names.set(key ?? text, [declaration]);
    if (kind === 'alias') return declaration;
    if (node) this.occurrences.record(node, { kind: 'declaration', declaration });
    if (!isLocal(declaration) || (declaration.scope.kind === 'type' && node && this.occurrences.within(node)))
      this.file.declarations.push(declaration);
    return declaration;
  }

  /** A local variable is in scope after the node `after`, so that `a := a.b` means the outer `a`. */
  variable(name: MaybeNode | string, type?: Expression, value?: Expression, after?: SyntaxNode): Declaration {
    const isOrdered = this.scope.kind === 'block' || this.scope.kind === 'function';
    return this.declare('variable', name, {
      type,
      values: value ? [value] : [],
      from: isOrdered ? after?.endIndex : 0,
    });
  }

  /** Another name for `target`. Where that name is written apart, its line is a use of the target too. */
  alias(name: MaybeNode | string, target: Expression, scope = this.scope): void {
    const declared = this.declare('alias', name, { type: target, scope });
    if (!name || typeof name === 'string' || !isReference(target)) return;
    this.occurrences.record(name, { kind: 'reference', expression: target });
    if (declared.name !== target.name) this.file.renamings.push({ original: target.name, name: declared.name });
  }

  parameter(name: MaybeNode | string, type?: Expression, count: 'one' | 'optional' | 'rest' = 'one'): Declaration {
    const declaration = this.variable(name, type);
    const { parameters, arity } = this.scope.owner ?? {};
    parameters?.push(declaration);
    if (arity && count === 'one') arity.least++;
    if (arity) arity.most += count === 'rest' ? Number.POSITIVE_INFINITY : 1;
    return declaration;
  }

  typeParameter(name: MaybeNode, bound?: MaybeNode): void {
    const declaration = this.declare('typeParameter', name);
    this.scope.owner?.typeParameters?.push(declaration);
    declaration.type = this.readType(bound);
  }

  /** Adds to what the enclosing function returns. */
  returns(value: Expression): void {
    enclosingScope(this.scope, 'function')?.owner?.values?.push(value);
  }

  function({ name, header, body, isExpression, setsFields }: FunctionParts, key?: string): Expression {
    const parts = { parameters: [], typeParameters: [], values: [], arity: { least: 0, most: 0 } };
    const declaration = this.declare('function', name, parts, key);
    const scope = this.newScope('function', declaration);
    declaration.type = this.within(scope, () => header(declaration));
    if (body?.hasError) this.occurrences.distrust(body);
    else if (body && (setsFields || !declaration.type || this.occurrences.within(body))) {
      this.waiting.push(() =>
        this.within(scope, () => {
          const value = this.read(body);
          if (isExpression) this.returns(value);
        }),
      );
    }
    return { kind: 'literal', declaration };
  }

  type({ name, form = 'class', header, body }: TypeParts): Expression {
    const declaration = this.declare('type', name, { form, typeParameters: [] });
    this.within(this.newScope('block', declaration), () => {
      declaration.supertypes = header?.() ?? [];
      for (const supertype of declaration.supertypes) this.occurrences.markSupertype(supertype);
      declaration.members = { ...this.newScope('type', declaration), self: { kind: 'self', declaration } };
      this.within(declaration.members, () => body(declaration));
    });
    return { kind: 'literal', declaration };
  }

  /** `read` declares the type parameters, and returns the type that the name stands for. */
  typeAlias(name: MaybeNode, read: () => Expression | undefined): void {
    const declaration = this.declare('typeAlias', name, { typeParameters: [] });
    declaration.type = this.within(this.newScope('block', declaration), read);
  }

  /** For `name = value`. A variable with no written type has the type that all its values share. */
  reassign(name: SyntaxNode, value: Expression): void {
    let scope: LexicalScope | undefined = this.scope;
    while (scope && (scope.kind === 'type' || !scope.names.has(name.text))) scope = scope.parent;
    const variable = scope?.names.get(name.text)?.find(({ kind }) => kind === 'variable');
    variable?.values?.push(value);
    this.name(name);
  }

  /** For `this.name = value`, where a language needs no other declaration of a field. */
  assignField(self: Expression, name: SyntaxNode, value: Expression, type?: Expression): void {
    const members = self.kind === 'self' ? self.declaration.members : undefined;
    const known = members?.names.get(name.text)?.find(({ kind }) => kind === 'variable');
    if (members && !members.names.has(name.text)) {
      this.declare('variable', name, { scope: members, type, values: [value] });
      return;
    }
    known?.values?.push(value);
    this.member(self, name);
  }
}

function withRole(expression: Expression, role: Role): Expression {
  if (expression.kind === 'generic') withRole(expression.base, role);
  if (isReference(expression)) expression.role = role;
  return expression;
}
