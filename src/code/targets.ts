/** Finds what a usages query names: the declarations of `name`, or of `Owner.name`. */
import { groupBy } from '../collections.ts';
import { fileName, folderOf } from '../text/paths.ts';
import { type CodeFile, type Declaration, enclosingType, writtenName } from './facts/facts.ts';
import { languageAt } from './languages/languages.ts';
import { accessorsOf, propertyOf, withoutStyle } from './naming.ts';
import type { Relations } from './resolve/relations.ts';
import type { Resolver } from './resolve/resolver.ts';
import { identify, instanceOf } from './resolve/values.ts';

export interface CodeQuery {
  name: string;
  /** What stands before the name, outermost first. The last is its owner. */
  qualifiers: readonly string[];
}

export interface Target {
  /** The type that was asked about, or that declares it. */
  owner?: Declaration;
  /** Its overloads, or a field with its accessors. None if the owner inherits it from a library. */
  declarations: Declaration[];
  /** The property, where a field was asked for, or an accessor of one. */
  property?: string;
}

export const familyOf = ({ owner, declarations }: Target): string =>
  languageAt((owner ?? declarations[0]).scope).family;

/** The names that can qualify a declaration, outermost first: its project, folders and file or namespace, and types. */
export function placeOf(declaration: Declaration): string[] {
  const { scope, receiver } = declaration;
  const outer = enclosingType(declaration);
  if (outer) return [...placeOf(outer), outer.name];
  const { tree, path } = scope.file;
  const stem = fileName(path).replace(/\..*/, '');
  const { modules } = languageAt(scope);
  const file = modules === 'file' && stem !== 'index' && stem !== '__init__' ? [stem] : [];
  const steps = [tree, ...folderOf(path).split('/'), ...file, ...(scope.namespace?.split('.') ?? [])];
  return [...steps, writtenName(receiver) ?? ''].filter(Boolean);
}

/** Those that pass the first test that any of them passes. */
function preferring<T>(items: readonly T[], ...tests: ((item: T) => boolean)[]): T[] {
  return tests.map((test) => items.filter(test)).find((passed) => passed.length > 0) ?? [];
}

function inPlace(declarations: readonly Declaration[], qualifiers: readonly string[]): Declaration[] {
  const wanted = qualifiers.map(withoutStyle);
  return preferring(
    declarations,
    (each) => `/${placeOf(each).map(withoutStyle).join('/')}`.endsWith(wanted.map((step) => `/${step}`).join('')),
    (each) => wanted.every((step) => placeOf(each).map(withoutStyle).includes(step)),
    () => true,
  );
}

export class TargetFinder {
  constructor(
    private readonly resolver: Resolver,
    private readonly relations: Relations,
  ) {}

  /** `files` are those that may declare the name or its owner. */
  async find({ name, qualifiers }: CodeQuery, files: readonly CodeFile[]): Promise<Target[]> {
    const { workspace } = this.resolver;
    const owner = qualifiers.at(-1);
    const wanted = new Set([name, owner ?? name].map(withoutStyle));
    const mayDeclare = ({ text }: { text: string }): boolean => {
      const plainText = withoutStyle(text);
      return [...wanted].some((each) => plainText.includes(each));
    };
    const found: Declaration[][] = [];
    for (const file of files) {
      const facts = await workspace.attempt(() => workspace.load(file, mayDeclare));
      found.push(facts?.declarations.filter((each) => wanted.has(withoutStyle(each.name))) ?? []);
    }
    const byFamily = groupBy(found.flat(), ({ scope }) => languageAt(scope).family);
    const targets: Target[] = [];
    for (const declarations of byFamily.values()) {
      const named = declarations.filter((each) => withoutStyle(each.name) === withoutStyle(name));
      if (!owner) {
        targets.push(...(await this.group(meantByBareName(named, name))));
        continue;
      }
      const types = declarations.filter(
        (each) => each.kind === 'type' && withoutStyle(each.name) === withoutStyle(owner),
      );
      const inside = named.filter((each) => withoutStyle(placeOf(each).at(-1) ?? '') === withoutStyle(owner));
      // `message.Manager` names a package's member, and `Message.text` a type's.
      const isExact = (each: Declaration): boolean => each.name === owner;
      const inModule = inside.filter((each) => !enclosingType(each) && placeOf(each).at(-1) === owner);
      const members: Target[] = [];
      for (const type of inPlace(
        preferring(types, isExact, () => inModule.length === 0),
        qualifiers.slice(0, -1),
      )) {
        const member = await workspace.attempt(() => this.memberOf(type, name, inside));
        if (member && !members.some((each) => each.owner && identify(each.owner) === identify(type)))
          members.push(member);
      }
      // Of several types with the owner's name, those that have the member as it was asked for are meant.
      const isDirect = (target: Target): boolean =>
        target.declarations.some((each) => withoutStyle(each.name) === withoutStyle(name));
      const meant = preferring(
        members,
        isDirect,
        (target) => target.declarations.length > 0,
        () => true,
      );
      targets.push(...meant);
      if (members.length > 0) continue;
      // The owner is no type, but a module, a package or a folder.
      const spelledAlike = inside.filter((each) => each.name === name);
      targets.push(...(await this.group(inPlace(spelledAlike.length > 0 ? spelledAlike : inside, qualifiers))));
    }
    return targets;
  }

  /** One target for each declaration, with its overloads. */
  private async group(declarations: readonly Declaration[]): Promise<Target[]> {
    const targets = new Map<string, Target>();
    for (const declaration of declarations) {
      const known = targets.get(identify(declaration));
      known?.declarations.push(declaration);
      if (known) continue;
      const owner = enclosingType(declaration);
      const target = { owner, declarations: [declaration] };
      targets.set(identify(declaration), target);
      await this.resolver.workspace.attempt(async () => {
        target.owner = await this.relations.ownerOf(declaration);
        Object.assign(target, await this.withProperty(target));
      });
    }
    return [...targets.values()];
  }

  /** `nearby` has the methods that are declared for the type outside it. */
  private async memberOf(
    owner: Declaration,
    name: string,
    nearby: readonly Declaration[],
  ): Promise<Target | undefined> {
    const ancestors = await this.resolver.ancestors(instanceOf(owner));
    const own = ancestors.flatMap((each) =>
      each.kind === 'type' ? [...(each.declaration.members?.names.keys() ?? [])] : [],
    );
    const spellings = [...own, ...nearby.map((each) => each.name)].filter(
      (each) => withoutStyle(each) === withoutStyle(name),
    );
    for (const spelling of [name, ...spellings, ...(propertyOf(name) ?? accessorsOf(name))]) {
      const declarations = await this.membersNamed(owner, spelling);
      if (declarations.length > 0)
        return this.withProperty({ owner, declarations }, withoutStyle(spelling) !== withoutStyle(name));
    }
    const extensions = nearby.filter((each) => each.receiver && !languageAt(each.scope).hasMethodSets);
    if (extensions.length > 0) return { owner, declarations: extensions };
    return ancestors.some(({ kind }) => kind !== 'type') && languageAt(owner.scope).modules !== 'folder'
      ? { owner, declarations: [] }
      : undefined;
  }

  /** A method hides a field of its name. */
  private async membersNamed(owner: Declaration, name: string): Promise<Declaration[]> {
    const language = { ...languageAt(owner.scope), hasBeanProperties: false };
    for (const role of ['call', 'value'] as const) {
      const referent = await this.resolver.memberOf(instanceOf(owner), { name, role }, language);
      const { declarations } = await this.resolver.followAlias(referent, { name, role });
      if (declarations.length > 0) return [...declarations];
    }
    return [];
  }

  /** A field is joined by its accessors. An accessor that was asked for by name stays alone, but names its property. */
  private async withProperty(target: Target, isIndirect = false): Promise<Target> {
    const { owner, declarations } = target;
    const [{ name, kind }] = declarations;
    if (!owner || kind === 'type') return kind === 'variable' ? { ...target, property: name } : target;
    if (kind === 'function' && !isIndirect) {
      for (const field of propertyOf(name) ?? []) {
        const found = await this.membersNamed(owner, field);
        if (found[0]?.kind === 'variable') return { ...target, property: field };
      }
      // A template reads `isLocked()` as `locked`, whether or not there is such a field.
      const isGetter =
        languageAt(owner.scope).hasBeanProperties && declarations.some((each) => each.parameters?.length === 0);
      return isGetter ? { ...target, property: propertyOf(name)?.[0] } : target;
    }
    const property = kind === 'function' ? (propertyOf(name)?.[0] ?? name) : name;
    const all = [...declarations];
    for (const accessor of accessorsOf(property, true)) all.push(...(await this.membersNamed(owner, accessor)));
    return { owner, declarations: [...new Set(all)], property };
  }
}

/** `Order` means the type, and not each field `order`. A key of an object literal defines nothing for others. */
function meantByBareName(declarations: readonly Declaration[], name: string): Declaration[] {
  const named = declarations.filter((each) => enclosingType(each)?.name !== '');
  const isType = ({ kind }: Declaration): boolean => kind === 'type' || kind === 'typeAlias';
  const exact = named.filter((each) => each.name === name);
  if (exact.some(isType)) return exact;
  return named.filter((each) => exact.length === 0 || !isType(each));
}
