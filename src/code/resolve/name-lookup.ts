/** Finds the declaration of a name: through scopes, imports, modules and supertypes. */
import {
  type Declaration,
  type Expression,
  isReference,
  type LexicalScope,
  type NameExpression,
  type Reference,
  UNKNOWN,
} from '../facts/facts.ts';
import { nearest } from '../file-finder.ts';
import type { LanguageRules } from '../languages/language.ts';
import { languageAt } from '../languages/languages.ts';
import { accessorsOf, propertyOf } from '../naming.ts';
import type { Workspace } from '../workspace.ts';
import {
  accepts,
  asInstance,
  bind,
  type ExternalValue,
  externalName,
  instanceOf,
  lastName,
  type ModuleValue,
  substitute,
  type TypeValue,
  type Value,
} from './values.ts';

type Sought = Pick<NameExpression, 'name' | 'role' | 'argumentCount'>;

/** What a name refers to. */
export interface Referent {
  /** Several if it is overloaded, and none if it was not found. */
  declarations: Declaration[];
  /** What it was looked up on, and the supertype of that which has it. */
  receiver?: Value;
  holder?: TypeValue;
  /** What it is if it was not found: a module, something of a library, or unknown. */
  value?: Value;
  /** A getter was called and its field was found, or the other way round. */
  isBeanProperty?: boolean;
}

const NOT_FOUND: Referent = { declarations: [] };
const MAX_ANCESTORS = 100;
/** Aliases and re-exports may form a cycle. */
const MAX_HOPS = 12;

export abstract class NameLookup {
  private readonly supertypes = new Map<Declaration, Value[]>();
  private readonly exported = new Map<string, Referent>();
  /** The targets of the aliases that are being followed. */
  private readonly following = new Set<Expression | undefined>();
  private hops = 0;

  constructor(readonly workspace: Workspace) {}

  abstract evaluate(expression: Expression | undefined): Promise<Value>;

  async lookUp(expression: Reference): Promise<Referent> {
    const referent =
      expression.kind === 'name'
        ? await this.inScope(expression)
        : await this.memberOf(await this.evaluate(expression.object), expression, languageAt(expression.scope));
    return this.followAlias(referent, expression);
  }

  async memberOf(receiver: Value, sought: Sought, language: LanguageRules): Promise<Referent> {
    if (receiver.kind === 'module') return { ...(await this.inModule(receiver, sought)), receiver };
    if (receiver.kind === 'typeParameter') {
      const bound = asInstance(await this.evaluate(receiver.declaration.type));
      return bound.kind === 'typeParameter' ? NOT_FOUND : this.memberOf(bound, sought, language);
    }
    if (receiver.kind !== 'type') return { ...NOT_FOUND, receiver };
    const found = await this.inType(receiver, sought, language);
    if (found.holder || !language.hasBeanProperties) return found;
    const others: Sought[] =
      sought.role === 'call'
        ? (propertyOf(sought.name) ?? []).map((name) => ({ name, role: 'value' }))
        : accessorsOf(sought.name).map((name) => ({ name, role: 'call' }));
    for (const other of sought.role === 'type' ? [] : others) {
      const property = await this.inType(receiver, other, language);
      if (property.holder) return { ...property, isBeanProperty: true };
    }
    return found;
  }

  /** The type and then its supertypes, in the order in which members are looked for. Unknown ones are among them. */
  async ancestors(type: TypeValue): Promise<Value[]> {
    const isByDepth = languageAt(type.declaration.scope).hasMethodSets;
    const [found, waiting]: Value[][] = [[], [type]];
    for (let next = waiting.shift(); next && found.length < MAX_ANCESTORS; next = waiting.shift()) {
      const declaration = next.kind === 'type' ? next.declaration : undefined;
      if (declaration && found.some((each) => each.kind === 'type' && each.declaration === declaration)) continue;
      found.push(next);
      if (next.kind !== 'type') continue;
      const bindings = bind(next.declaration, next.args);
      const parents = (await this.supertypesOf(next.declaration)).map((parent) => substitute(parent, bindings));
      waiting.splice(isByDepth ? waiting.length : 0, 0, ...parents);
    }
    return found;
  }

  /** The library's type that a value is, or first extends. */
  async libraryBase(value: Value): Promise<ExternalValue | undefined> {
    const all = value.kind === 'type' ? await this.ancestors(value) : [value];
    return all.find((each) => each.kind === 'external');
  }

  /** What a type declares under a name, without what it inherits. Go declares methods anywhere in the package. */
  private async ownMembers(type: Declaration, name: string): Promise<Declaration[]> {
    const own = type.members?.names.get(name) ?? [];
    const { scope, form } = type;
    if (own.length > 0 || form === 'interface' || scope.kind !== 'module' || !languageAt(scope).hasMethodSets)
      return own;
    return (await this.inModule(ownModule(scope), { name: `${type.name}.${name}`, role: 'call' })).declarations;
  }

  /** The other parts of a partial type count as its supertypes. */
  private async supertypesOf(type: Declaration): Promise<Value[]> {
    const known = this.supertypes.get(type);
    if (known) return known;
    // The names of the supertypes are themselves looked up in scopes that may inherit.
    this.supertypes.set(type, []);
    try {
      const found: Value[] = [];
      if (type.form === 'partial' && type.scope.kind === 'module') {
        const { declarations } = await this.inModule(ownModule(type.scope), { name: type.name, role: 'type' });
        found.push(...declarations.map(instanceOf));
      }
      for (const written of type.supertypes ?? []) found.push(asInstance(await this.evaluate(written)));
      this.supertypes.set(type, found);
      return found;
    } catch (error) {
      this.supertypes.delete(type);
      throw error;
    }
  }

  private async inType(receiver: TypeValue, sought: Sought, language: LanguageRules): Promise<Referent> {
    let misfit: Referent | undefined;
    const search = async (holder: Value): Promise<Referent | undefined> => {
      if (holder.kind !== 'type') return undefined;
      const declarations = fitting(await this.ownMembers(holder.declaration, sought.name), sought, language);
      if (declarations.length === 0) return undefined;
      // An overload that takes these arguments may be inherited.
      if (!language.isStatic || declarations.some((each) => accepts(each, sought.argumentCount)))
        return { declarations, receiver, holder };
      misfit ??= { declarations, receiver, holder };
      return undefined;
    };
    // Most members are the type's own, and then its supertypes need not be read.
    let found = await search(receiver);
    for (const ancestor of found ? [] : (await this.ancestors(receiver)).slice(1)) found ??= await search(ancestor);
    return found ?? misfit ?? { ...NOT_FOUND, receiver };
  }

  private async inScope(expression: NameExpression): Promise<Referent> {
    const { name, role, offset } = expression;
    const language = languageAt(expression.scope);
    let innermost: Value | undefined;
    const modules: Expression[] = [];
    for (let scope: LexicalScope | undefined = expression.scope; scope; scope = scope.parent) {
      if (scope.kind !== 'type') {
        const visible = fitting(scope.names.get(name) ?? [], expression, language).filter(
          ({ from = 0 }) => from <= offset,
        );
        if (visible.length > 0) return { declarations: visible[0].from ? visible.slice(-1) : visible };
      }
      if (scope.self && language.hasImplicitThis) {
        const self = await this.evaluate(scope.self);
        const member = await this.memberOf(self, expression, language);
        if (member.declarations.length > 0) return member;
        innermost ??= self;
      }
      if (scope.namespace !== undefined) modules.push(ownModule(scope));
      modules.push(...(scope.opens ?? []));
    }
    for (const module of modules) {
      const found = await this.hop(async () => this.memberOf(await this.evaluate(module), expression, language));
      if (found.declarations.length > 0 || found.value?.kind === 'unknown') return found;
    }
    const mayBeInherited = language.capitalizesMembers && innermost && (await this.libraryBase(innermost));
    const isType = role === 'type' || (/^[A-Z]/.test(name) && !mayBeInherited);
    const value: Value = !isType
      ? UNKNOWN
      : language.modules === 'namespace'
        ? { kind: 'module', name, file: expression.scope.file }
        : externalName(name);
    return { ...NOT_FOUND, receiver: innermost, value };
  }

  private async inModule(module: ModuleValue, sought: Sought): Promise<Referent> {
    const key = [module.file.tree, module.file.path, module.name, sought.name, sought.role].join('\n');
    const found = this.exported.get(key) ?? (await this.searchModule(module, sought));
    // Deep in a chain of re-exports, a name may be missed only because the chain was cut.
    if (this.hops === 0 || found.declarations.length > 0) this.exported.set(key, found);
    return found;
  }

  private async searchModule(module: ModuleValue, sought: Sought): Promise<Referent> {
    const language = languageAt(module);
    const { finder } = this.workspace;
    const hasNamespaces = language.modules === 'namespace';
    const files = await language.findFiles(finder, module.file, module.name, sought.name);
    const scopes: LexicalScope[] = [];
    const ownName = lastName(sought.name);
    let mayBeLost = false;
    for (const file of files ?? []) {
      const { exports, hasErrors } = await this.workspace.load(file, ({ names }) => names.includes(ownName));
      scopes.push(...exports.filter(({ namespace }) => !hasNamespaces || namespace === module.name));
      mayBeLost ||= hasErrors && file.path.includes(`${sought.name}.`);
    }
    const named = scopes.flatMap(({ names }) => fitting(names.get(sought.name) ?? [], sought, language));
    // A Python package imports its own submodules, which is not where they are defined.
    const all = named.filter(({ type }) => !(language.hasSubmodules && this.following.has(type)));
    const near = nearest(
      module.file,
      all.map(({ scope }) => scope.file),
    );
    const declarations = all.filter(({ scope, form }) => form === 'partial' || near.includes(scope.file));
    if (declarations.length > 0) return { declarations };
    for (const opened of scopes.flatMap(({ opens = [] }) => opens)) {
      const found = await this.hop(async () => this.memberOf(await this.evaluate(opened), sought, language));
      if (found.declarations.length > 0) return found;
    }
    const name = /^\.*$/.test(module.name) ? module.name + sought.name : `${module.name}.${sought.name}`;
    const isModule =
      hasNamespaces || (language.hasSubmodules && (await language.findFiles(finder, module.file, name, ''))?.length);
    if (mayBeLost) return { ...NOT_FOUND, value: UNKNOWN };
    if (isModule) return { ...NOT_FOUND, value: { ...module, name } };
    return files ? NOT_FOUND : { ...NOT_FOUND, value: externalName(sought.name) };
  }

  async followAlias(referent: Referent, { role, argumentCount }: Sought): Promise<Referent> {
    const { declarations } = referent;
    if (declarations.length === 0 || declarations.some(({ kind }) => kind !== 'alias')) return referent;
    let first: Referent | undefined;
    // One name may be imported twice: from either of two modules, or as methods of two classes.
    for (const { type: target } of declarations) {
      if (this.following.has(target)) continue;
      this.following.add(target);
      const found = await this.hop(async () =>
        isReference(target)
          ? this.lookUp({ ...target, role, argumentCount })
          : { ...NOT_FOUND, value: await this.evaluate(target) },
      ).finally(() => this.following.delete(target));
      if (found.declarations.length > 0) return found;
      first ??= found;
    }
    return first ?? NOT_FOUND;
  }

  private async hop(step: () => Promise<Referent>): Promise<Referent> {
    if (this.hops >= MAX_HOPS) return NOT_FOUND;
    await this.workspace.keepPace();
    this.hops++;
    return step().finally(() => this.hops--);
  }
}

function ownModule({ namespace = '', file }: LexicalScope): ModuleValue {
  return { kind: 'module', name: namespace, file };
}

/** Those of a name's declarations that can be meant where it stands. */
function fitting(declarations: Declaration[], { role }: Sought, language: LanguageRules): Declaration[] {
  return declarations.filter(({ kind, form }) => {
    if (role === 'type') return kind !== 'function' && kind !== 'variable';
    if (!language.separatesMethods)
      return (
        declarations.length === 1 ||
        (form !== 'interface' && kind !== 'typeAlias') ||
        declarations.every((each) => each.kind === kind)
      );
    return role === 'call' ? kind !== 'variable' : kind !== 'function';
  });
}
