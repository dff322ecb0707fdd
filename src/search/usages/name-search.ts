/** One usages search: finds the lines by text, and has the resolver in `code/` say what each of them refers to. */
import { createHash } from 'node:crypto';
import type { CodeFile } from '../../code/facts/facts.ts';
import { isResolved } from '../../code/grammars.ts';
import { accessorsOf, propertyOf } from '../../code/naming.ts';
import type { References } from '../../code/references.ts';
import { VERDICTS } from '../../code/verdict.ts';
import { RESOLVE_TIME_MS } from '../../limits.ts';
import type { Tree } from '../../store/snapshot.ts';
import { definedName } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import { addDefiningFiles, addJudgedLines, findLines, type NameLines, narrowToOwner, UNSURE } from './name-lines.ts';
import { type NamePattern, parseName, withNames } from './name-pattern.ts';
import { filterScope, isCode, isSecondary, listFiles, wholeProjects } from './scans.ts';

/** A definition of a name that has several, as a query for it alone, and the number of lines known to use it. */
export interface Namesake {
  query: string;
  uses: number;
}

/** The verdicts of the last searches that a limit cut short. Their later pages must keep the first one's order. */
const cutShort = new WeakMap<object, Map<string, Map<number, Uint8Array>>>();
const SEARCHES_KEPT = 8;

export class NameSearch {
  name: NamePattern;
  found: NameLines[] = [];
  /** Whether any of the lines is in a language that is resolved. */
  isParsed = false;
  private references?: References;
  /** The files that name the owner, or all if there is none. */
  private withOwner: Scope;
  private readonly trees: Tree[];
  /** Whether the query named an accessor that is declared nowhere, and its field was looked for in its place. */
  private isGuess = false;

  constructor(
    private readonly context: SearchContext,
    private readonly scope: Scope,
    private readonly query: string,
  ) {
    this.name = parseName(query);
    this.withOwner = scope;
    // A version takes its project's place, so that its imports lead to its own files.
    const replaced = new Set(scope.projects.map(({ parent }) => parent));
    this.trees = [...new Set([...scope.projects, ...context.view.projects.filter(({ name }) => !replaced.has(name))])];
  }

  get isPartial(): boolean {
    return this.references?.isPartial ?? false;
  }

  get hasTargets(): boolean {
    return Boolean(this.references?.targets.length);
  }

  async findLines(): Promise<void> {
    const { context, scope } = this;
    this.withOwner = await narrowToOwner(context, scope, this.name);
    this.found = await findLines(context, this.withOwner, this.name);
    const { qualifiers, owner } = this.name;
    if (!qualifiers) return;
    this.found = addDefiningFiles(context, this.withOwner, this.name, this.found);
    const mayHaveCode = owner
      ? filterScope(scope, isResolved).files.includes(1)
      : this.found.some(({ file }) => isResolved(this.pathOf(file)));
    if (mayHaveCode) await context.pacer.inOvertime(RESOLVE_TIME_MS, () => this.findTargets(qualifiers));
    const others = this.relatedNames();
    if (others.length > 0) this.name = withNames(this.name, others);
    if ((others.length > 0 || (owner && this.hasTargets)) && !context.pacer.timedOut) {
      const candidates = filterScope(
        scope,
        (path, file) => this.withOwner.files[file] === 1 || this.hasTargetFor(path),
      );
      const found = await findLines(context, candidates, this.name);
      // A wider scan that was cut short must not lose what the first one found.
      const last = context.pacer.timedOut ? (found.at(-1)?.file ?? -1) : Number.POSITIVE_INFINITY;
      const all = [...found, ...this.found.filter(({ file }) => file > last)];
      this.found = addDefiningFiles(context, this.withOwner, parseName(this.query), all);
    }
    this.isParsed = this.found.some(({ file }) => isResolved(this.pathOf(file)));
    if (this.isParsed && !this.references) await this.loadResolver(qualifiers);
  }

  /** Gives the lines of these files their verdicts. The files that name the owner come first, in case time runs out. */
  async judge(files: readonly NameLines[], isFirstPage: boolean): Promise<void> {
    const { references, context, withOwner } = this;
    if (!references || !this.isParsed) return;
    const kept = this.keptVerdicts(isFirstPage);
    const mayBeOthers = this.name.owner !== undefined || this.namesakes().length === 0;
    await context.pacer.inOvertime(RESOLVE_TIME_MS, async () => {
      for (const uses of files.toSorted((a, b) => withOwner.files[b.file] - withOwner.files[a.file])) {
        const file = this.codeFile(uses.file);
        if (!isResolved(file.path)) {
          // What an outline defines in another language is a definition too, unless the query named a type's member.
          const defined = this.name.owner && this.hasTargets ? [] : this.outlinedLines(uses);
          for (const at of defined) uses.verdicts[at] = VERDICTS.indexOf('definition');
          continue;
        }
        const earlier = kept.verdicts.get(uses.file);
        const isKept = earlier?.length === uses.lines.length;
        const verdicts = isKept ? undefined : await references.judge(file, this.name.pattern);
        if (isKept) uses.verdicts.set(earlier);
        uses.lines.forEach((line, at) => {
          if (!verdicts || uses.verdicts[at] !== UNSURE) return;
          const verdict = VERDICTS.indexOf(verdicts.byName.get(line) ?? 'other');
          const mayBeOther = mayBeOthers && !(this.isGuess && uses.spelledAlike[at]);
          uses.verdicts[at] = mayBeOther ? verdict : Math.min(verdict, UNSURE);
        });
        if (verdicts) addJudgedLines(uses, verdicts.byAlias);
        kept.verdicts.set(uses.file, uses.verdicts);
      }
    });
    if (this.isPartial) kept.keep();
  }

  /** Empty unless the name has several definitions outside tests. The most used come first. */
  namesakes(): Namesake[] {
    const { references } = this;
    const all = references?.targets ?? [];
    const primary = all.filter(
      ({ owner, declarations }) => !this.isSecondaryFile((owner ?? declarations[0]).scope.file.id),
    );
    const targets = primary.length > 0 ? primary : all;
    if (!references || targets.length < 2) return [];
    const byQuery = new Map<string, number>();
    references.labels(targets).forEach((query, at) => {
      byQuery.set(query, (byQuery.get(query) ?? 0) + (references.useCounts.get(targets[at]) ?? 0));
    });
    return [...(byQuery.size > 1 ? byQuery : [])]
      .map(([query, uses]) => ({ query, uses }))
      .sort((a, b) => b.uses - a.uses);
  }

  private async loadResolver(qualifiers: string[]): Promise<References> {
    const { files, pacer } = this.context;
    const { References } = await import('../../code/references.ts');
    const index = {
      trees: this.trees,
      text: (file: number) => files.bytes(file).toString(),
      sectionNames: (file: number) => files.sectionNames(file),
    };
    this.references = new References(index, { name: this.name.spelling, qualifiers }, pacer);
    return this.references;
  }

  /** Looks in the scope's own projects, whatever part of them the scope is, and failing that in the others. */
  private async findTargets(qualifiers: string[]): Promise<void> {
    const references = await this.loadResolver(qualifiers);
    const { context, scope, name } = this;
    const search = async (sought: NamePattern, inScope: NameLines[]): Promise<void> => {
      const files = this.declaringFiles(sought, this.withOwner, inScope, true);
      for (const projects of [scope.projects, this.trees.filter((tree) => !scope.projects.includes(tree))]) {
        const others = filterScope(
          wholeProjects(context, projects),
          (path, id) => !scope.files[id] && isResolved(path),
        );
        const rest = await narrowToOwner(context, others, sought);
        files.push(...this.declaringFiles(sought, rest, await findLines(context, rest, sought), false));
        const inOrder = files.toSorted((a, b) => Number(this.isSecondaryFile(a)) - Number(this.isSecondaryFile(b)));
        await references.findTargets(
          inOrder.map((file) => this.codeFile(file)),
          sought.pattern,
          sought.spelling,
        );
        if (references.targets.length > 0) return;
      }
    };
    await search(name, this.found);
    // An accessor may be generated from its field.
    const [field] = (!name.owner && !this.hasTargets && propertyOf(name.spelling)) || [];
    if (!field) return;
    const property = parseName(field);
    await search(property, await findLines(context, filterScope(scope, isResolved), property));
    references.targets = references.targets.filter((target) => target.owner && target.property);
    this.isGuess = true;
  }

  /** Fields are in few outlines, so `isThorough` takes every primary file that has a bare name. */
  private declaringFiles(
    { owner, pattern }: NamePattern,
    withOwner: Scope,
    found: readonly NameLines[],
    isThorough: boolean,
  ): number[] {
    const { files } = this.context;
    const code = found.filter(({ file }) => isResolved(this.pathOf(file)));
    const isOutlined = (file: number, name: RegExp): boolean => name.test(files.sectionNames(file));
    if (!owner) {
      const outlined = new Set(code.filter(({ file }) => isOutlined(file, pattern)));
      const others =
        isThorough || outlined.size === 0 ? code.filter((uses) => !outlined.has(uses) && !isSecondary(uses)) : [];
      return [...outlined, ...others].map(({ file }) => file);
    }
    const outlined = listFiles(
      filterScope(withOwner, (path, file) => isResolved(path) && isOutlined(file, owner.whole)),
    );
    // Most outlines that have `manager` only have it as a member, so another spelling counts only for want of this one.
    const spelledAlike = outlined.filter((file) => isOutlined(file, owner.exact));
    // A module is named by its file or its folder, and an extension is declared apart from its type.
    const others = code
      .map(({ file }) => file)
      .filter((file) => {
        const path = this.pathOf(file);
        return (
          owner.exact.test(path.split('/').slice(-2).join(' ')) ||
          (/\.(kt|cs)$/.test(path) && isOutlined(file, pattern))
        );
      });
    return [...new Set([...(spelledAlike.length > 0 ? spelledAlike : outlined), ...others])];
  }

  /** A field, column or key also matches its accessors, and an accessor its field. A function or a type matches neither. */
  private relatedNames(): string[] {
    const { spelling } = this.name;
    const properties = new Set(this.references?.targets.flatMap(({ property }) => property?.replace(/^#/, '') ?? []));
    if (propertyOf(spelling) && this.hasTargets) return [...properties].filter((name) => /^\w+$/.test(name));
    if (propertyOf(spelling) || (this.hasTargets ? properties.size === 0 : this.isDefinedAsCode())) return [];
    return accessorsOf(spelling.replaceAll('-', '_'));
  }

  /** Whether an outline has the name as a function or a type. SQL's outlines have tables and columns. */
  private isDefinedAsCode(): boolean {
    const isSchema = ({ file }: NameLines): boolean => /\.(sql|ddl|proto|prisma|graphql)$/i.test(this.pathOf(file));
    return this.found.some((uses) => !isSchema(uses) && this.outlinedLines(uses).length > 0);
  }

  /** The places in `lines` of those at which a code file's outline defines the name. */
  private outlinedLines({ file, traits, lines }: NameLines): number[] {
    const { files } = this.context;
    const { pattern } = this.name;
    if (!isCode(traits) || !pattern.test(files.sectionNames(file))) return [];
    const sections = files.details(file).outline.filter((section) => pattern.test(definedName(section) ?? ''));
    return sections.map(({ line }) => lines.indexOf(line)).filter((at) => at >= 0);
  }

  private keptVerdicts(isFirstPage: boolean): { verdicts: Map<number, Uint8Array>; keep(): void } {
    const { manifest } = this.context.view.snapshot;
    const searches = cutShort.get(manifest) ?? new Map<string, Map<number, Uint8Array>>();
    const key = JSON.stringify([
      this.query,
      this.trees.map(({ name }) => name),
      createHash('sha256').update(this.scope.files).digest('base64'),
    ]);
    if (isFirstPage) searches.delete(key);
    const verdicts = searches.get(key) ?? new Map<number, Uint8Array>();
    const keep = (): void => {
      cutShort.set(manifest, searches.set(key, verdicts));
      for (const oldest of [...searches.keys()].slice(0, -SEARCHES_KEPT)) searches.delete(oldest);
    };
    return { verdicts, keep };
  }

  private hasTargetFor(path: string): boolean {
    return isResolved(path) && (this.references?.hasTargetFor(path) ?? false);
  }

  private isSecondaryFile(file: number): boolean {
    return isSecondary({ traits: this.context.files.traits(file) });
  }

  private pathOf(file: number): string {
    return this.codeFile(file).path;
  }

  private codeFile(id: number): CodeFile {
    const { name, files, firstFile } = this.context.view.snapshot.projectOf(id);
    return { id, tree: name, path: files[id - firstFile] };
  }
}
