/** The entry to the resolver: says of each line that has a name whether it means what a usages query asked about. */
import { tally } from '../collections.ts';
import type { Pacer } from '../pacer.ts';
import { escapeRegExp } from '../text/escapes.ts';
import {
  type CodeFile,
  type Declaration,
  enclosingType,
  type FileFacts,
  isReference,
  type Mention,
  type Reference,
} from './facts/facts.ts';
import type { CodeIndex } from './file-finder.ts';
import type { LanguageRules } from './languages/language.ts';
import { languageAt, languageOf } from './languages/languages.ts';
import { withoutStyle } from './naming.ts';
import { isData } from './resolve/data-types.ts';
import { isContainer } from './resolve/library-types.ts';
import type { Referent } from './resolve/name-lookup.ts';
import { type Likelihood, Relations } from './resolve/relations.ts';
import { Resolver } from './resolve/resolver.ts';
import { accepts, identify, lastName, type Value } from './resolve/values.ts';
import { type CodeQuery, familyOf, placeOf, type Target, TargetFinder } from './targets.ts';
import { bestVerdict, type LineVerdict } from './verdict.ts';
import { Workspace } from './workspace.ts';

/** With more targets than this in a language, a line is matched only to the one that it names. */
const MAX_TARGETS_COMPARED = 8;

/** A verdict for each line that may mean a target. Any other line that has the name means something else. */
interface FileVerdicts {
  byName: Map<number, LineVerdict>;
  /** The lines that use an alias which the file gives it. They need not have the name. */
  byAlias: Map<number, LineVerdict>;
}

export class References {
  targets: Target[] = [];
  /** The lines that are known to use each target. */
  readonly useCounts = new Map<Target, number>();
  private readonly byIdentity = new Map<string, Target>();
  private readonly workspace: Workspace;
  private readonly resolver: Resolver;
  private readonly relations: Relations;
  private readonly overridings = new Map<string, Likelihood>();

  constructor(
    private readonly index: CodeIndex,
    private readonly query: CodeQuery,
    pacer: Pacer,
  ) {
    this.workspace = new Workspace(index, pacer);
    this.resolver = new Resolver(this.workspace);
    this.relations = new Relations(this.resolver);
  }

  /** Whether a limit left some lines unsure. */
  get isPartial(): boolean {
    return this.workspace.isPartial;
  }

  /** `pattern` finds the name. A bare name's files will be judged next, so their mentions are read at once. */
  async findTargets(files: readonly CodeFile[], pattern: RegExp, name = this.query.name): Promise<void> {
    this.workspace.seek(this.query.qualifiers.length > 0 ? undefined : pattern);
    this.targets = await new TargetFinder(this.resolver, this.relations).find({ ...this.query, name }, files);
    for (const target of this.targets)
      for (const each of target.declarations) this.byIdentity.set(identify(each), target);
  }

  hasTargetFor(path: string): boolean {
    return this.targetsIn(languageOf(path)).length > 0;
  }

  /** The result is undefined if the file is out of reach. */
  async judge(file: CodeFile, pattern: RegExp): Promise<FileVerdicts | undefined> {
    const language = languageOf(file.path);
    const targets = this.targetsIn(language);
    const sought = this.narrow(pattern, targets, language);
    const text = this.index.text(file.id);
    if (sought !== pattern && !sought.test(text)) return { byName: new Map(), byAlias: new Map() };
    const owner = this.query.qualifiers.at(-1);
    const hasOwner = !owner || withoutStyle(text).includes(withoutStyle(owner));
    const facts = await this.loadMentions(file, sought);
    if (!facts) return undefined;
    const byName = await this.judgeLines(facts.mentions, facts, targets, hasOwner);
    const aliases = facts.renamings.filter(({ original }) => sought.test(original)).map(({ name }) => name);
    if (aliases.length === 0) return { byName, byAlias: new Map() };

    const anyAlias = new RegExp(`(?<!\\w)(?:${aliases.map(escapeRegExp).join('|')})(?!\\w)`);
    const mentions = (await this.loadMentions(file, anyAlias))?.mentions ?? [];
    const uses = mentions.filter(
      (mention) =>
        mention.kind === 'reference' && mention.expression.kind === 'name' && byName.get(mention.line) !== 'use',
    );
    const byAlias = [...(await this.judgeLines(uses, facts, targets, hasOwner))];
    return { byName, byAlias: new Map(byAlias.filter(([, verdict]) => verdict !== 'other')) };
  }

  private loadMentions(file: CodeFile, pattern: RegExp): Promise<FileFacts | undefined> {
    this.workspace.seek(pattern);
    return this.workspace.attempt(() => this.workspace.load(file, 'mentions'));
  }

  private async judgeLines(
    mentions: readonly Mention[],
    { hasErrors }: FileFacts,
    targets: readonly Target[],
    hasOwner: boolean,
  ): Promise<Map<number, LineVerdict>> {
    const verdicts = new Map<number, LineVerdict>();
    const counted = new Set<number>();
    for (const mention of mentions) {
      const [verdict = 'unsure', target] =
        (await this.workspace.attempt(() => this.judgeMention(mention, targets, hasOwner))) ?? [];
      // Broken syntax may have put a declaration in the wrong scope.
      const trusted = verdict === 'other' && hasErrors ? 'unsure' : verdict;
      verdicts.set(mention.line, bestVerdict(trusted, verdicts.get(mention.line)));
      if (verdict !== 'use' || !target || counted.has(mention.line)) continue;
      counted.add(mention.line);
      this.useCounts.set(target, (this.useCounts.get(target) ?? 0) + 1);
    }
    return verdicts;
  }

  /** A query for each target that tells it from the others. */
  labels(targets: readonly Target[]): string[] {
    const paths = targets.map(({ owner, declarations: [first] }) =>
      owner ? [...placeOf(owner), owner.name, first?.name ?? this.query.name] : [...placeOf(first), first.name],
    );
    const endings = paths.map((path) => [2, 3, 4].map((length) => path.slice(-length).join('.')));
    const counts = new Map(tally(endings.flatMap((each) => [...new Set(each)])));
    return endings.map((each) => each.find((ending) => counts.get(ending) === 1) ?? each[0]);
  }

  private targetsIn({ family }: LanguageRules): Target[] {
    return this.workspace.finder.once(`targets ${family} ${this.targets.length}`, () =>
      this.targets.filter((each) => familyOf(each) === family),
    );
  }

  /** Code can name `Owner.method` in one spelling only, so the files and bodies that have only others are not parsed. */
  private narrow(pattern: RegExp, targets: readonly Target[], language: LanguageRules): RegExp {
    if (this.query.qualifiers.length === 0 || targets.length === 0 || targets.some(isField)) return pattern;
    const names = targets.flatMap(({ declarations }) => declarations.map(({ name }) => name.replace(/\W/g, '')));
    // Kotlin reads a getter as a property, and so does an expression in a string, such as `#{order.total}`.
    const before = language.hasExtensions && language.hasBeanProperties ? '\\b' : '(?<=[#$]\\{[\\w.]{0,80})';
    const properties = targets.flatMap(({ property }) =>
      property ? [`|${before}${property.replace(/\W/g, '')}\\b`] : [],
    );
    const flags = language.family === 'php' ? 'i' : '';
    return new RegExp(`\\b(?:${[this.query.name, ...names].join('|')})\\b${properties.join('')}`, flags);
  }

  private async judgeMention(
    mention: Mention,
    targets: readonly Target[],
    hasOwner: boolean,
  ): Promise<[LineVerdict, Target?]> {
    if (mention.kind === 'comment') return ['comment'];
    if (targets.length === 0 || mention.kind === 'unread') return ['unsure'];
    const mayBeData = this.query.qualifiers.length === 0 || targets.some(isField);
    if (mention.kind === 'string') {
      const mayName = mention.reads === 'as code' || (mention.reads === 'as a name' && hasOwner);
      return [mayName || targets.some(isField) ? 'unsure' : 'comment'];
    }
    if (mention.kind === 'label') return [mayBeData ? 'unsure' : 'other'];
    const referent: Referent =
      mention.kind === 'reference'
        ? await this.resolver.lookUp(mention.expression)
        : { declarations: [mention.declaration] };
    const named = referent.declarations.map((each) => this.byIdentity.get(identify(each))).find(Boolean);
    if (named && mention.kind === 'declaration') return ['definition'];
    if (named && mention.kind === 'reference') {
      return [mention.isSupertype ? 'implementation' : await this.judgeInherited(referent.receiver, named), named];
    }
    let verdict: LineVerdict = targets.length > MAX_TARGETS_COMPARED ? 'unsure' : 'other';
    for (const target of verdict === 'other' ? targets : []) {
      const [declaration] = referent.declarations;
      const found = declaration
        ? await this.judgeDeclared(declaration, referent, target)
        : mention.kind === 'reference' && (await this.judgeUndeclared(mention.expression, referent, target));
      verdict = bestVerdict(verdict, found || 'unsure');
    }
    return [verdict === 'relative' && mention.kind === 'declaration' ? 'implementation' : verdict];
  }

  /** The owner may only inherit the member. A use of it on a sibling type is then not plainly the owner's. */
  private async judgeInherited(receiver: Value | undefined, { owner, declarations }: Target): Promise<LineVerdict> {
    const declaring = await this.relations.ownerOf(declarations[0]);
    if (!owner || !declaring || identify(declaring) === identify(owner) || receiver?.kind !== 'type') return 'use';
    if ((await this.relations.inherits(receiver.declaration, owner)) === 'yes') return 'use';
    return (await this.relations.inherits(owner, receiver.declaration)) === 'yes' ? 'relative' : 'unsure';
  }

  /** For a name that leads to a declaration other than the target's. */
  private async judgeDeclared(declaration: Declaration, { receiver }: Referent, target: Target): Promise<LineVerdict> {
    const { owner, declarations } = target;
    const holder = enclosingType(declaration);
    const language = languageAt(declaration.scope);
    if (!owner || declaration.scope.kind === 'function' || declaration.scope.kind === 'block') return 'other';
    const isSameName = [this.query, ...declarations].some(
      ({ name }) => withoutStyle(name) === withoutStyle(declaration.name),
    );
    if (!isSameName) return 'other';
    let answer: Likelihood = 'no';
    for (const each of declarations) {
      const key = `${identify(each)} ${each.line} ${identify(declaration)} ${declaration.line}`;
      const known = this.overridings.get(key) ?? (await this.relations.overrides(each, declaration));
      this.overridings.set(key, known);
      if (known === 'yes') return 'relative';
      if (known === 'maybe') answer = known;
    }
    // A type may get a method from one parent that implements another parent's.
    const type = receiver?.kind === 'type' ? receiver.declaration : holder;
    const isBelow = type && !language.hasMethodSets && (await this.relations.inherits(type, owner)) === 'yes';
    const fits = declarations.every((each) => each.name === declaration.name && each.kind === declaration.kind);
    if (isBelow && fits && (declarations.length === 0 || (holder && type !== holder))) return 'relative';
    // An object literal or an unnamed type may stand for any type that has its shape.
    const isShapeless = holder && language.modules === 'file' && (holder.form === 'object' || !holder.name);
    const mayStandIn = isShapeless && (isField(target) || owner.form === 'interface' || holder.form === 'interface');
    // Generated clients and servers are named after the service that they serve.
    const isStub =
      holder &&
      holder.name !== owner.name &&
      new RegExp(`^${withoutStyle(owner.name)}\\w*(client|stub|server|implbase)$`).test(withoutStyle(holder.name));
    if (answer !== 'maybe' && !mayStandIn) return isStub ? 'unsure' : 'other';
    // A field that cannot be called stands for no method.
    const mayBeData = isMethod(target) && declaration.kind === 'variable' && language.family === 'js';
    return mayBeData && (await isData(this.resolver, declaration.type)) ? 'other' : 'unsure';
  }

  /** For a name that leads to no declaration in the index. */
  private async judgeUndeclared(
    expression: Reference,
    { receiver, value }: Referent,
    target: Target,
  ): Promise<LineVerdict> {
    const { owner, declarations } = target;
    const language = languageAt(expression.scope);
    const isOwnName = declarations.some(({ name, kind }) => name === expression.name && kind === 'function');
    if (language.isStatic && isOwnName && !declarations.some((each) => accepts(each, expression.argumentCount)))
      return 'other';
    const lacksArguments = ({ arity }: Declaration): boolean =>
      (expression.argumentCount ?? Number.POSITIVE_INFINITY) < (arity?.least ?? 0);
    if (isOwnName && language.requiresArguments?.(expression.scope.file.path) && declarations.every(lacksArguments))
      return 'other';
    if (language.separatesMethods && isMethod(target) && expression.role !== 'call') return 'other';
    const extended = declarations.find((each) => each.receiver && language.hasExtensions);
    if (extended) return this.judgeExtension(receiver, extended);
    const isPlainName = expression.kind === 'name' && (!language.hasImplicitThis || !receiver);
    if (!owner) {
      // A Vue component can be registered for a whole application.
      const { file } = declarations[0].scope;
      const isComponent = [file, expression.scope.file].every(
        ({ tree, path }) => tree === file.tree && path.endsWith('.vue'),
      );
      if (isComponent && expression.kind === 'name' && file.exports[0].names.get('default')?.[0] === declarations[0])
        return 'use';
      // Without an owner, the target is reached by its bare name or through its module.
      const isForeign = receiver?.kind === 'external' || (receiver?.kind === 'module' && value?.kind === 'external');
      return isForeign || (expression.kind === 'member' && receiver?.kind === 'type' && language.isStatic)
        ? 'other'
        : 'unsure';
    }
    if (isPlainName && receiver?.kind !== 'module')
      return language.hasImplicitThis && language.hasExtensions ? 'unsure' : 'other';
    if (receiver?.kind === 'module' || receiver?.kind === 'external') {
      const name = lastName(receiver.name);
      const ancestors = await this.relations.ancestorsOf(owner);
      const names = ancestors.map((each) =>
        each.kind === 'type' ? each.declaration.name : 'name' in each && each.name,
      );
      // A library's generic type may hand on the members of its argument.
      const mayWrap =
        receiver.kind === 'external' && !language.isStatic && receiver.args.length > 0 && !isContainer(receiver);
      // A library that is not indexed may use a project that is.
      const mayReturnIt = name === '' && owner.scope.file.tree !== expression.scope.file.tree;
      const mayBeCast = language.hasExtensions && language.family === 'jvm' && this.isTypeTested(expression);
      return names.includes(name) || mayWrap || mayReturnIt || mayBeCast ? 'unsure' : 'other';
    }
    if (receiver?.kind !== 'type') return 'unsure';
    const below = await this.relations.inherits(receiver.declaration, owner);
    if (below === 'yes' && declarations.length === 0) return 'use';
    // A value may have been narrowed to a subtype, and a lambda may have a receiver that is not written.
    const above = await this.relations.inherits(owner, receiver.declaration);
    const isClosed = language.isStatic
      ? expression.kind === 'member' || !language.hasExtensions
      : await this.resolver.libraryBase(receiver);
    return below === 'no' && above === 'no' && isClosed ? 'other' : 'unsure';
  }

  /** Whether the file tests or casts the receiver, after which Kotlin gives it that type. */
  private isTypeTested(expression: Reference): boolean {
    const object = expression.kind === 'member' ? expression.object : undefined;
    if (!isReference(object)) return false;
    const name = object.name.replace(/\W/g, '');
    const test = new RegExp(`\\b${name}\\s+(!?is|as)\\b|\\bwhen\\s*\\((val |[\\w.]*\\.)?${name}\\b`);
    return test.test(this.index.text(expression.scope.file.id));
  }

  /** No member of the receiver has the name, so an extension that fits the receiver is what is called. */
  private async judgeExtension(receiver: Value | undefined, extension: Declaration): Promise<LineVerdict> {
    const extended = await this.resolver.evaluate(extension.receiver);
    const nameOf = (each: Value): string | false =>
      each.kind === 'type' ? identify(each.declaration) : 'name' in each && lastName(each.name);
    const types = receiver?.kind === 'type' ? await this.resolver.ancestors(receiver) : receiver ? [receiver] : [];
    return nameOf(extended) && types.some((each) => nameOf(each) === nameOf(extended)) ? 'use' : 'unsure';
  }
}

function isMethod({ declarations, property }: Target): boolean {
  return declarations.length > 0 && declarations.every(({ kind }) => kind === 'function') && !property;
}

function isField({ declarations, property }: Target): boolean {
  return declarations.length === 0 || (property !== undefined && declarations.some(({ kind }) => kind === 'variable'));
}
