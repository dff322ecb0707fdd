/** What an expression can be known to be, and how type arguments are put in for type parameters. */
import { folderOf } from '../../text/paths.ts';
import { type Declaration, enclosingType, type FileFacts, UNKNOWN, writtenName } from '../facts/facts.ts';
import { languageOf } from '../languages/languages.ts';

/** A type that the index declares, or an instance of it. `isSelf` marks `this`, which may be of a subtype. */
export interface TypeValue {
  kind: 'type';
  declaration: Declaration;
  args: Value[];
  isInstance: boolean;
  isSelf?: boolean;
}

/** Something of a library or of the language. Its name is empty where only that much is known. */
export interface ExternalValue {
  kind: 'external';
  name: string;
  args: Value[];
  isInstance: boolean;
}

export type Bindings = Map<Declaration, Value>;

export type ModuleValue = { kind: 'module'; name: string; file: FileFacts };
export type FunctionValue = { kind: 'function'; overloads: Declaration[]; bindings: Bindings; receiver?: Value };

export type Value =
  | TypeValue
  | ExternalValue
  | { kind: 'unknown' }
  | { kind: 'null' }
  | ModuleValue
  | FunctionValue
  | { kind: 'typeParameter'; declaration: Declaration };

/** Types that say nothing of a value. */
const ANY = /^(any|Any|unknown|object|Object|mixed|dynamic|never)$/;

export const PRIMITIVE = /^(string|number|boolean|str|int|bool)$/;

export function instanceOf(declaration: Declaration): TypeValue {
  return { kind: 'type', declaration, args: [], isInstance: true };
}

export function external(name: string, args: Value[] = []): ExternalValue {
  return { kind: 'external', name, args, isInstance: true };
}

/** A library's type itself, or anything else that it exports. */
export function externalName(name: string): ExternalValue {
  return { ...external(name), isInstance: false };
}

export const lastName = (dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1);

/** A name that led to no declaration, and is used as a type, is a library's type. */
export function asInstance(value: Value): Value {
  if (value.kind === 'module') return asInstance(external(lastName(value.name)));
  if (value.kind === 'external' && ANY.test(value.name)) return UNKNOWN;
  return value.kind === 'type' || value.kind === 'external' ? { ...value, isInstance: true } : value;
}

export function bind({ typeParameters = [] }: Declaration, args: readonly Value[]): Bindings {
  return new Map(typeParameters.slice(0, args.length).map((parameter, at) => [parameter, args[at]]));
}

/** `self` takes the place of `this`, as in a method that returns it. */
export function substitute(value: Value, bindings: Bindings, self?: Value): Value {
  switch (value.kind) {
    case 'typeParameter':
      return bindings.get(value.declaration) ?? value;
    case 'function':
      return { ...value, bindings: new Map([...bindings, ...value.bindings]) };
    case 'type':
    case 'external':
      if (value.kind === 'type' && value.isSelf && self?.kind === 'type') return asInstance(self);
      return { ...value, args: value.args.map((arg) => substitute(arg, bindings, self)) };
    default:
      return value;
  }
}

/** Binds the type parameters in a parameter's written type to the matching parts of an argument's. */
export function unify(written: Value, given: Value, bindings: Bindings): void {
  if (written.kind === 'typeParameter' && !bindings.has(written.declaration) && given.kind !== 'null') {
    bindings.set(written.declaration, given);
  }
  if (!('args' in written && 'args' in given)) return;
  // A class that is passed as a value, as to `get(Order)`, gives its instances.
  const args = given.isInstance ? given.args : [asInstance(given)];
  if (args.length === written.args.length) written.args.forEach((arg, at) => void unify(arg, args[at], bindings));
}

/** What several values have in common. A null says nothing, and nor does a string beside a type, as in `Table | string`. */
export function agree(values: readonly Value[]): Value {
  const hasType = values.some(({ kind }) => kind === 'type');
  const isPrimitive = (value: Value): boolean => value.kind === 'external' && PRIMITIVE.test(value.name);
  const [first, ...others] = values.filter((value) => value.kind !== 'null' && !(hasType && isPrimitive(value)));
  if (!first) return values[0] ?? UNKNOWN;
  if (others.every((other) => isSame(first, other))) return first;
  // One type with different arguments still has that type's members.
  const bare = (value: Value): Value => ('args' in value ? { ...value, args: value.args.map(() => UNKNOWN) } : value);
  if (others.every((other) => isSame(bare(first), bare(other)))) return bare(first);
  const isPlain = (value: Value): boolean => value.kind === 'external' && value.args.length === 0;
  return isPlain(first) && others.every(isPlain) ? external('') : UNKNOWN;
}

function isSame(a: Value, b: Value): boolean {
  const haveSameArgs = (x: Value[], y: Value[]): boolean =>
    x.length === 0 || y.length === 0 || (x.length === y.length && x.every((arg, at) => isSame(arg, y[at])));
  if (a.kind === 'type' && b.kind === 'type')
    return identify(a.declaration) === identify(b.declaration) && haveSameArgs(a.args, b.args);
  if (a.kind === 'external' && b.kind === 'external') return a.name === b.name && haveSameArgs(a.args, b.args);
  if (a.kind === 'typeParameter' && b.kind === 'typeParameter') return a.declaration === b.declaration;
  return a.kind === 'unknown' && b.kind === 'unknown';
}

/** The same for a method's overloads, and for the parts or copies of a type. */
export function identify(declaration: Declaration): string {
  const { name, line, scope, receiver } = declaration;
  const { tree, path } = scope.file;
  const owner = enclosingType(declaration);
  const isMethod = declaration.kind === 'function' && languageOf(path).separatesMethods;
  if (name && owner) return `${identify(owner)}.${name}${isMethod ? '()' : ''}`;
  if (!name || scope.kind !== 'module') return `${tree}/${path}:${line}:${name}`;
  const { modules, family } = languageOf(path);
  const module = {
    namespace: `${family}:${scope.namespace}`,
    folder: `${tree}/${folderOf(path)}`,
    file: `${tree}/${path}`,
  };
  return [module[modules], writtenName(receiver) ?? [], name].flat().join('.');
}

export function accepts({ arity }: Declaration, count: number | undefined): boolean {
  return !arity || count === undefined || (arity.least <= count && count <= arity.most);
}
