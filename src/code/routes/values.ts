/** What expressions evaluate to, and the scopes that hold those values. */
import type { Grammar } from '../grammars.ts';
import type { ClassExpression, Expression, FunctionExpression } from './expression.ts';
import { UNKNOWN_PART } from './route-pattern.ts';

export type Value =
  /** `name` says where it came from, as in `express.Router`, and is how a library's functions are recognised. */
  | { kind: 'unknown'; name?: string }
  /** Working it out may mean parsing another file, so that waits until a route needs it. */
  | { kind: 'pending'; name?: string; resolve(): Promise<Value> }
  | { kind: 'text'; text: string }
  | { kind: 'list'; items: ListItem[] }
  /** A file or, in Go and Python, a folder. */
  | { kind: 'module'; grammar: Grammar; file?: string; folder?: string }
  | FunctionValue
  | ClassValue
  | ObjectValue
  | Router;

export interface ListItem {
  key?: string;
  value: Value;
}

export interface FunctionValue {
  kind: 'function';
  code: FunctionExpression;
  scope: Environment;
  self?: Value;
}

export interface ClassValue {
  kind: 'class';
  code: ClassExpression;
  scope: Environment;
  /** The first that was constructed. It stands for any value of which only the type is known. */
  instance?: ObjectValue;
  /** Holds the fields while none has been constructed. */
  blank?: ObjectValue;
}

export interface ObjectValue {
  kind: 'object';
  of: ClassValue;
  fields: Map<string, Value>;
}

/** An application, a group or anything else that routes are added to. */
export interface Router {
  kind: 'router';
  framework: string;
  /** Whether it is served at `/` if nothing mounts it. Otherwise its prefix is then unknown. */
  isRoot: boolean;
  /** Comes after the prefix of a mount. */
  prefix: string;
  mounts: Mount[];
  /** What a framework's rules remember about it, such as its controller. */
  notes: Record<string, string | undefined>;
}

interface Mount {
  parent: Router;
  prefix: string;
  replacesOwnPrefix?: boolean;
  trial?: Trial;
}

/** A run of a function or a file that nothing was seen to call. What it declares is dropped if a call turns up. */
export interface Trial {
  code: object;
  parent?: Trial;
}

/** What a call passes on to the calls inside it. */
export interface Frame {
  /** In Laravel and Rails, the group whose block is running. */
  ambient?: Router;
  trial?: Trial;
  callers: readonly object[];
  returned: Value[];
}

export interface LoweredFile {
  path: string;
  grammar: Grammar;
  statements: Expression[];
}

/** The names of one scope, and what they hold. */
export class Environment {
  readonly names = new Map<string, Value>();
  /** The modules and classes whose names were all imported. */
  readonly wildcards: Value[] = [];
  /** The object whose members go by their bare names here. */
  owner?: ObjectValue;

  constructor(
    readonly file: LoweredFile,
    readonly frame: Frame,
    readonly parent?: Environment,
  ) {}

  child(frame = this.frame): Environment {
    return new Environment(this.file, frame, this);
  }

  /** This scope and those around it, innermost first. */
  *chain(): Generator<Environment> {
    for (let scope: Environment | undefined = this; scope; scope = scope.parent) yield scope;
  }
}

export const UNKNOWN: Value = { kind: 'unknown' };
const MAX_TEXT_CHARS = 1000;
const MAX_ITEMS = 5000;

export const textValue = (text: string): Value => (text.length > MAX_TEXT_CHARS ? UNKNOWN : { kind: 'text', text });
export const listValue = (items: ListItem[]): Value => (items.length > MAX_ITEMS ? UNKNOWN : { kind: 'list', items });
export const textIn = (value: Value): string => (value.kind === 'text' ? value.text : UNKNOWN_PART);

export function pending(name: string | undefined, work: () => Promise<Value>): Value {
  let result: Value | undefined;
  const resolve = async (): Promise<Value> => {
    if (result) return result;
    // A value that depends on itself is unknown.
    result = { kind: 'unknown', name };
    const value = await work();
    if (value.kind !== 'unknown' || value.name) result = value;
    return result;
  };
  return { kind: 'pending', name, resolve };
}

export function originOf(value: Value | undefined): string {
  return (value?.kind === 'unknown' || value?.kind === 'pending' ? value.name : undefined) ?? '';
}

export function itemNamed(value: Value | undefined, key: string): Value | undefined {
  if (value?.kind !== 'list') return undefined;
  return (value.items.findLast((item) => item.key === key) ?? value.items[Number(key)])?.value;
}

/** The items of a list, or the one value. */
export function flatItems(value: Value | undefined): Value[] {
  if (!value) return [];
  return value.kind === 'list' ? value.items.map((item) => item.value) : [value];
}

export function newRouter(framework: string, isRoot: boolean, prefix = ''): Router {
  return { kind: 'router', framework, isRoot, prefix, mounts: [], notes: {} };
}

export function anyInstance(type: ClassValue): ObjectValue {
  if (type.instance) return type.instance;
  type.blank ??= { kind: 'object', of: type, fields: new Map() };
  return type.blank;
}

/** Whether a value is a router, or has one as an item or a field. */
export function holdsRouter(value: Value | undefined): boolean {
  const parts = value?.kind === 'object' ? [...value.fields.values()] : flatItems(value);
  return parts.some(({ kind }) => kind === 'router');
}

/** Concatenates lists, or else texts. */
export function concatenate(parts: readonly Value[]): Value {
  if (parts.some(({ kind }) => kind === 'list')) {
    return listValue(parts.flatMap((part) => (part.kind === 'list' ? part.items : [{ value: part }])));
  }
  return parts.some(({ kind }) => kind === 'text') ? textValue(parts.map(textIn).join('')) : UNKNOWN;
}
