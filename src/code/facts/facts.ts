/** What is kept of a file's syntax tree: its declarations, scopes and expressions, in one form for every language. */

/** A served file, by its number in the snapshot and its path within its project or version. */
export interface CodeFile {
  id: number;
  tree: string;
  path: string;
}

/** Where a name stands. Many languages let a type, a method and a variable have the same name. */
export type Role = 'type' | 'call' | 'value';

interface Named {
  name: string;
  role: Role;
  /** Absent if it is not called, or if the number is not plain from the call. */
  argumentCount?: number;
}

export type NameExpression = Named & { kind: 'name'; scope: LexicalScope; offset: number };
export type MemberExpression = Named & { kind: 'member'; object: Expression; scope: LexicalScope };
export type Reference = NameExpression | MemberExpression;
export type CallExpression = { kind: 'call'; callee: Expression; args: Expression[]; typeArgs: Expression[] };

/** As much of an expression, or of a written type, as bears on its type. */
export type Expression =
  | Reference
  | CallExpression
  | { kind: 'unknown' }
  | { kind: 'null' }
  /** A module, package or namespace, by the name that an import would give. */
  | { kind: 'module'; name: string; file: FileFacts }
  /** A type that the language itself provides, such as an array. */
  | { kind: 'builtin'; name: string; args: Expression[] }
  | { kind: 'generic'; base: Expression; args: Expression[] }
  | { kind: 'instance' | 'awaited' | 'indexed' | 'iterated'; of: Expression }
  /** One of several results, or of a tuple's items. */
  | { kind: 'part'; of: Expression; index: number }
  /** A value that has passed a test of its type. */
  | { kind: 'narrowed'; of: Expression; to: Expression }
  | { kind: 'either'; options: Expression[] }
  /** A function or type that is written in place, the `this` of a type, and its `super`. */
  | { kind: 'literal' | 'self' | 'super'; declaration: Declaration };

export const UNKNOWN = { kind: 'unknown' } as const;
export const NULL = { kind: 'null' } as const;
/** The name of the member that makes a type's values callable. */
export const CALL_SIGNATURE = '()';

export const builtin = (name: string, ...args: Expression[]): Expression => ({ kind: 'builtin', name, args });
export const instance = (of: Expression): Expression => ({ kind: 'instance', of });
export const either = (options: Expression[]): Expression => ({ kind: 'either', options });

export function isReference(expression: Expression | undefined): expression is Reference {
  return expression?.kind === 'name' || expression?.kind === 'member';
}

export interface Declaration {
  /** An alias is another name for what its `type` names: an import, a re-export or a destructured member. */
  kind: 'type' | 'typeAlias' | 'typeParameter' | 'function' | 'variable' | 'alias';
  /** Empty for a function or type that has none. */
  name: string;
  line: number;
  scope: LexicalScope;
  /** The offset from which a local variable is in scope. */
  from?: number;
  /** A variable's written type, a function's result, a type parameter's bound, or what an alias stands for. */
  type?: Expression;
  /** What is assigned to a variable, or returned by a function. */
  values?: Expression[];
  typeParameters?: Declaration[];

  /** Of a type. An `object` is its own only instance. A `partial` one may go on in other files. */
  form?: 'class' | 'interface' | 'object' | 'partial';
  members?: LexicalScope;
  supertypes?: Expression[];

  /** Of a function. */
  parameters?: Declaration[];
  arity?: { least: number; most: number };
  /** Its parameter and result types as text, where a language matches methods by them. */
  signature?: string;
  /** The type that a function outside any type belongs to: a Go method's, or an extension's. */
  receiver?: Expression;
  /** The call of which this function literal is an argument. Its parameters get their types from there. */
  passedTo?: { call: CallExpression; position: number };
  isAsync?: boolean;
}

export interface LexicalScope {
  kind: 'module' | 'type' | 'function' | 'block';
  file: FileFacts;
  parent?: LexicalScope;
  names: Map<string, Declaration[]>;
  /** The type or function whose body this is. */
  owner?: Declaration;
  /** What `this` means here, if not the same as further out. */
  self?: Expression;
  /** The package or namespace of a module scope, in a language that declares them. */
  namespace?: string;
  /** The modules and types whose members can be named here without a qualifier. */
  opens?: Expression[];
}

/** One place where the searched name stands. */
export type Mention = MentionKind & { line: number };

export type MentionKind =
  | { kind: 'declaration'; declaration: Declaration }
  | { kind: 'reference'; expression: Reference; isSupertype?: boolean }
  /** It may read as a call or a look-up, as a name that stands alone, or as a word of a sentence or a path. */
  | { kind: 'string'; reads: 'as code' | 'as a name' | 'as a word' }
  /** A label names an argument or an attribute. */
  | { kind: 'label' }
  /** It stands in syntax that no rule covers, or that is broken. */
  | { kind: 'unread' }
  | { kind: 'comment' };

export interface FileFacts extends CodeFile {
  hasErrors: boolean;
  /** The scopes in which other files find its names. What those open is exported too. */
  exports: LexicalScope[];
  /** Its types, their members and whatever else is declared outside any function. */
  declarations: Declaration[];
  mentions: Mention[];
  /** Its aliases that are spelled differently from what they stand for, as in `import { original as name }`. */
  renamings: { original: string; name: string }[];
}

export function enclosingScope(scope: LexicalScope, kind: LexicalScope['kind']): LexicalScope | undefined {
  return scope.kind === kind ? scope : scope.parent && enclosingScope(scope.parent, kind);
}

/** Whether no code outside a function or a block can name it. */
export function isLocal({ scope }: Declaration): boolean {
  return scope.kind === 'block' || enclosingScope(scope, 'function') !== undefined;
}

/** The type in whose body a member is declared. */
export function enclosingType({ scope }: Declaration): Declaration | undefined {
  return scope.kind === 'type' ? scope.owner : undefined;
}

/** The last name in a written type: `Order` for `shop.Order<T>`. */
export function writtenName(type: Expression | undefined): string | undefined {
  if (type?.kind === 'generic') return writtenName(type.base);
  return type && 'name' in type ? type.name : undefined;
}
