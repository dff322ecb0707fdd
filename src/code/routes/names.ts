/** The half of the interpreter that looks names up: in scopes, modules, packages, classes and objects. */
import { folderOf } from '../../text/paths.ts';
import { type Expression, lastName } from './expression.ts';
import type { Framework } from './framework.ts';
import type { ProjectCode } from './project-code.ts';
import {
  anyInstance,
  type ClassValue,
  type Environment,
  itemNamed,
  type LoweredFile,
  newRouter,
  type ObjectValue,
  originOf,
  pending,
  type Router,
  textValue,
  UNKNOWN,
  type Value,
} from './values.ts';

/** The name under which a CommonJS module keeps `module.exports`. */
export const EXPORTS = 'module.exports';
export const SELF_NAMES = ['this', 'self', '$this'];
const MAX_LINEAGE = 30;
const MAX_ORIGIN_CHARS = 300;

type Module = Extract<Value, { kind: 'module' }>;

export abstract class Names {
  /** For Go: the parsed file that declares `folder/Name`. */
  private readonly goDeclarations = new Map<string, string>();
  private readonly searching = new Set<Environment>();

  constructor(
    readonly code: ProjectCode,
    private readonly frameworks: readonly Framework[],
  ) {}

  abstract evaluate(expression: Expression, scope: Environment): Promise<Value>;
  /** Runs a file once, and gives its top scope. */
  protected abstract load(path: string): Promise<Environment | undefined>;

  protected frameworksFor({ grammar }: LoweredFile): Framework[] {
    return this.frameworks.filter(({ grammars }) => grammars.includes(grammar));
  }

  protected noteDeclarations({ path, grammar, statements }: LoweredFile): void {
    for (const statement of grammar === 'go' ? statements : []) {
      if (statement.kind !== 'assign' || statement.value.kind === 'import') continue;
      this.goDeclarations.set(`${folderOf(path)}/${lastName(statement.target)}`, path);
    }
  }

  async force(given: Value): Promise<Value> {
    let value = given;
    const seen = new Set<Value>();
    while (!seen.has(value)) {
      seen.add(value);
      if (value.kind === 'pending') value = await value.resolve();
      else if (value.kind === 'module' && value.file)
        value = (await this.load(value.file))?.names.get(EXPORTS) ?? value;
    }
    return value.kind === 'pending' ? UNKNOWN : value;
  }

  async forceExpression(expression: Expression, scope: Environment): Promise<Value> {
    return this.force(await this.evaluate(expression, scope));
  }

  async forceMember(value: Value, name: string): Promise<Value> {
    return this.force(await this.member(value, name));
  }

  protected async lookUp(name: string, from: Environment): Promise<Value> {
    const scopes = [...from.chain()];
    for (const { names, owner } of scopes) {
      const value = names.get(name) ?? (owner && (await this.ownMember(owner, owner.of, name)));
      if (value) return value;
    }
    const { file } = from;
    if (name === '__dirname' || name === '__DIR__') return textValue(`/${folderOf(file.path)}`);
    if (file.grammar === 'go' && this.goDeclarations.has(`${folderOf(file.path)}/${name}`)) {
      return this.goMember(folderOf(file.path), name);
    }
    return pending(name, async () => {
      // It may have been declared further down since.
      const later = scopes.find(({ names }) => names.has(name))?.names.get(name);
      if (later) return later;
      for (const source of scopes.flatMap(({ owner, wildcards }) => (owner ? [owner, ...wildcards] : wildcards))) {
        const value = await this.forceMember(source, name);
        if (value.kind !== 'unknown') return value;
      }
      if (file.grammar === 'go') return this.goMember(folderOf(file.path), name);
      const isGlobal = ['java', 'kotlin', 'c-sharp', 'php'].includes(file.grammar);
      const path = isGlobal ? await this.code.findDeclaration(name, file) : undefined;
      return (path && (await this.load(path))?.names.get(name)) || UNKNOWN;
    });
  }

  protected async member(value: Value, name: string): Promise<Value> {
    const origin = originOf(value);
    const qualified = name === 'default' && origin ? origin : `${origin.slice(-MAX_ORIGIN_CHARS)}.${name}`;
    switch (value.kind) {
      case 'pending':
        return pending(qualified, async () => this.member(await this.force(value), name));
      case 'list':
        return itemNamed(value, name) ?? { kind: 'unknown', name };
      case 'module':
        return value.grammar === 'go' ? this.goMember(value.folder ?? '', name) : this.moduleMember(value, name);
      case 'class':
        return this.member(anyInstance(value), name);
      case 'object':
        return this.objectMember(value, name);
      case 'router':
        return /^(router|urls|routes|RouterGroup|Router|default)$/.test(name) ? value : { kind: 'unknown', name };
      case 'text':
        // The text of an enum's member.
        return name === 'value' ? value : UNKNOWN;
      default:
        return name === 'default' ? value : { kind: 'unknown', name: qualified };
    }
  }

  private async moduleMember({ grammar, file, folder }: Module, name: string): Promise<Value> {
    const place = folder === undefined ? undefined : this.code.pythonModuleAt(folder ? `${folder}/${name}` : name);
    const submodule: Value | undefined = place && { kind: 'module', grammar, ...place };
    const find = async (): Promise<Value | undefined> => {
      const scope = file ? await this.load(file) : undefined;
      const exported = scope?.names.get(EXPORTS);
      if (exported && name === 'default') return exported;
      return itemNamed(exported, name) ?? scope?.names.get(name) ?? (exported && this.member(exported, name));
    };
    const found = (file && this.code.isParsed(file) ? await find() : undefined) ?? submodule;
    if (found) return found;
    return pending(`${(file ?? '').replace(/\.\w+$/, '')}.${name}`, async () => {
      const own = await find();
      const scope = file ? await this.load(file) : undefined;
      if (own || submodule || !scope || this.searching.has(scope)) return own ?? submodule ?? UNKNOWN;
      if (name === 'default') return { kind: 'module', grammar, file };
      this.searching.add(scope);
      let value: Value = UNKNOWN;
      for (const source of scope.wildcards) {
        if (value.kind === 'unknown') value = await this.forceMember(source, name);
      }
      this.searching.delete(scope);
      return value.kind === 'unknown' ? UNKNOWN : value;
    });
  }

  private async goMember(folder: string, name: string): Promise<Value> {
    const known = this.goDeclarations.get(`${folder}/${name}`);
    const found = known && (await this.load(known))?.names.get(name);
    if (found) return found;
    return pending(name, async () => {
      for (const path of this.code.findGoDeclaration(folder, name)) {
        const value = (await this.load(path))?.names.get(name);
        if (value) return value;
      }
      return UNKNOWN;
    });
  }

  private async objectMember(object: ObjectValue, name: string): Promise<Value> {
    const own = await this.ownMember(object, object.of, name);
    if (own) return own;
    return pending(`${object.of.code.name}.${name}`, async () => {
      for (const type of (await this.lineage(object.of)).classes) {
        const { grammar, path } = type.scope.file;
        if (grammar === 'go') await this.force(await this.goMember(folderOf(path), `${type.code.name}.${name}`));
        const value = await this.ownMember(object, type, name);
        if (value) return value;
      }
      return UNKNOWN;
    });
  }

  /** A field or a method that one class declares. A field's initializer is run when it is first read. */
  protected async ownMember(object: ObjectValue, type: ClassValue, name: string): Promise<Value | undefined> {
    const known = object.fields.get(name);
    if (known) return known;
    const { grammar, path } = type.scope.file;
    const methodName = `${type.code.name}.${name}`;
    if (grammar === 'go' && this.goDeclarations.has(`${folderOf(path)}/${methodName}`)) {
      const method = await this.goMember(folderOf(path), methodName);
      return method.kind === 'function' ? { ...method, self: object } : method;
    }
    const declared = type.code.body.findLast((part) => part.kind === 'assign' && lastName(part.target) === name);
    if (declared?.kind !== 'assign') return undefined;
    const scope = this.classScope(type, object);
    if (declared.value.kind === 'function') return { kind: 'function', code: declared.value, scope, self: object };
    object.fields.set(name, UNKNOWN);
    const value = await this.typed(await this.evaluate(declared.value, scope), name, declared.type, scope);
    object.fields.set(name, value);
    return value;
  }

  classScope(type: ClassValue, object = anyInstance(type)): Environment {
    const scope = type.scope.child();
    for (const name of SELF_NAMES) scope.names.set(name, object);
    if (['java', 'kotlin', 'c-sharp'].includes(scope.file.grammar)) scope.owner = object;
    return scope;
  }

  async lineage(type: ClassValue): Promise<{ classes: ClassValue[]; libraryBases: string[] }> {
    const classes = [type];
    const libraryBases: string[] = [];
    for (const { code, scope } of classes) {
      for (const expression of classes.length < MAX_LINEAGE ? code.bases : []) {
        const base = await this.forceExpression(expression, scope);
        if (base.kind !== 'class') libraryBases.push(originOf(base));
        else if (!classes.includes(base)) classes.push(base);
      }
    }
    return { classes, libraryBases };
  }

  /** Where a value is not known, makes what can be made of its declared type, or else of its name. */
  protected async typed(given: Value, name: string, type: Expression | undefined, scope: Environment): Promise<Value> {
    if (given.kind !== 'unknown' && given.kind !== 'pending') return given;
    const declared = type && (await this.evaluate(type, scope));
    const router = this.routerLike(scope.file, 'types', originOf(declared));
    const value = router ? await this.force(given) : given;
    if (value.kind !== 'unknown' && value.kind !== 'pending') return value;
    if (router) return router;
    if (declared?.kind === 'class' && !declared.code.isAbstract && value.kind === 'unknown')
      return anyInstance(declared);
    if (declared?.kind !== 'pending' || scope.file.grammar === 'python') {
      return (value.kind === 'unknown' && this.routerLike(scope.file, 'variables', name)) || value;
    }
    return pending(originOf(value) || name, async () => {
      const [forced, base] = [await this.force(value), await this.force(declared)];
      return forced.kind === 'unknown' && base.kind === 'class' && !base.code.isAbstract ? anyInstance(base) : forced;
    });
  }

  private routerLike(file: LoweredFile, by: 'types' | 'variables', name: string): Router | undefined {
    for (const framework of name ? this.frameworksFor(file) : []) {
      const isRoot = framework[by]?.root?.test(name) ?? false;
      if (isRoot || framework[by]?.group?.test(name)) return newRouter(framework.name, isRoot);
    }
    return undefined;
  }
}
