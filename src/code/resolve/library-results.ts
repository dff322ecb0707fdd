/** Works out what a member of a library's type or module gives, although the library's source is not at hand. */
import { type Expression, type MemberExpression, type Reference, UNKNOWN } from '../facts/facts.ts';
import { languageAt } from '../languages/languages.ts';
import { doctrineResult, libraryMember } from './library-types.ts';
import type { NameLookup, Referent } from './name-lookup.ts';
import { asInstance, external, externalName, lastName, type Value } from './values.ts';
import { isBinding, viewClass } from './view-bindings.ts';

/** Undefined if it cannot be told. */
export async function libraryResult(
  lookup: NameLookup,
  { receiver, value }: Referent,
  expression: Reference,
  args: Expression[],
): Promise<Value | undefined> {
  if (!receiver || expression.kind === 'name' || expression.role === 'type') return undefined;
  const { isStatic, hasExtensions, hasSubmodules, family } = languageAt(expression.scope);
  // What is imported from a library may be one of its modules, whose classes are told by their capital letter.
  const mayBeModule = receiver.kind === 'external' && !receiver.isInstance && hasSubmodules;
  if (mayBeModule && expression.role === 'value' && /^[A-Z].*[a-z]/.test(expression.name))
    return externalName(expression.name);
  if (family === 'jvm' && 'name' in receiver && isBinding(lastName(receiver.name)))
    return bindingMember(lookup, lastName(receiver.name), expression);
  const base = await lookup.libraryBase(receiver);
  const entity = base && family === 'php' ? doctrineResult(base, expression.name) : undefined;
  if (entity) return entity;
  const [callee] = args;
  if (base && /^(Readonly)?Array$/.test(base.name) && expression.name === 'map' && callee?.kind === 'literal')
    return external('Array', [await lookup.evaluate({ kind: 'call', callee, args: [], typeArgs: [] })]);
  const item = base && libraryMember(base, expression.name, !isStatic);
  if (item) return item;
  // Where types are checked, a library can hand back a type of ours only if it was given one.
  const isLibrary =
    receiver.kind === 'module' ? expression.role === 'call' && value && value.kind !== 'unknown' : isPlain(receiver);
  if (!isStatic || !isLibrary || !(await arePlain(lookup, args))) return undefined;
  return !hasExtensions || (family === 'jvm' && (await isLibraryMember(lookup, receiver, expression)))
    ? external('')
    : undefined;
}

/** In Kotlin it may instead be an extension that is in scope, or belong to a class that the build generates. */
async function isLibraryMember(
  lookup: NameLookup,
  receiver: Value,
  { name, role, scope }: MemberExpression,
): Promise<boolean> {
  const place = { kind: 'name', scope, offset: Number.POSITIVE_INFINITY } as const;
  const extension = await lookup.lookUp({ ...place, name, role });
  if (extension.declarations.length > 0 || !('name' in receiver)) return false;
  if (receiver.name === '') return true;
  const type =
    receiver.kind === 'module' ? receiver : await lookup.evaluate({ ...place, name: receiver.name, role: 'type' });
  if (type.kind !== 'module' || !type.name.includes('.')) return receiver.kind !== 'module';
  const root = (dotted = ''): string => dotted.split('.', 2).join('.');
  return root(type.name) !== root(scope.file.exports[0]?.namespace);
}

async function bindingMember(
  lookup: NameLookup,
  binding: string,
  { name, role, scope }: MemberExpression,
): Promise<Value> {
  if (role === 'call') return name === 'inflate' || name === 'bind' ? external(binding) : UNKNOWN;
  const view = viewClass(lookup.workspace.finder, scope.file, binding, name);
  if (!view) return UNKNOWN;
  const object: Expression = {
    kind: 'module',
    name: view.slice(0, Math.max(0, view.lastIndexOf('.'))),
    file: scope.file,
  };
  return asInstance(await lookup.evaluate({ kind: 'member', object, name: lastName(view), role: 'type', scope }));
}

export async function arePlain(lookup: NameLookup, args: readonly Expression[]): Promise<boolean> {
  for (const arg of args) if (!isPlain(await lookup.evaluate(arg))) return false;
  return true;
}

/** Whether nothing of the index's own types is in a value. */
function isPlain(value: Value): boolean {
  return value.kind === 'null' || value.kind === 'module' || (value.kind === 'external' && value.args.every(isPlain));
}
