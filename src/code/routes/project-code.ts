/** A project's code as the interpreter needs it: parsing files within a budget, and finding the file behind a name. */
import { groupBy } from '../../collections.ts';
import type { Pacer } from '../../pacer.ts';
import { fileName, folderOf, foldersAbove } from '../../text/paths.ts';
import { joinPath } from '../file-finder.ts';
import { codeIn, type Grammar, grammarFor } from '../grammars.ts';
import { lowerFile } from './lowering/lower-file.ts';
import type { LoweredFile, Value } from './values.ts';

/** Grammars, or a pattern for paths. */
export type FileTypes = readonly Grammar[] | RegExp;

type ModulePath = { file?: string; folder?: string };

/** The served files of one project. Paths are relative to it. */
export interface ProjectFiles {
  paths: readonly string[];
  read(path: string): string;
  traits(path: string): number;
  /** The files of these types that have one of these texts, in a line that `pattern` matches if there is one. */
  find(types: FileTypes, texts: readonly string[], pattern?: RegExp): Promise<string[]>;
}

/** What is lowered from this much code stays well within a heap of 128 MiB. */
const MAX_PROJECT_CHARS = 8_000_000;
const SCRIPT_ENDINGS = ['', '.ts', '.js', '.tsx', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];

const stemOf = (path: string): string => fileName(path).replace(/\.\w+$/, '');

/** The path that shares the most folders with `from`, and the shortest of those. */
export function closest(paths: readonly string[], from: string): string | undefined {
  const steps = from.split('/');
  const shared = (path: string): number => path.split('/').findIndex((step, at) => step !== steps[at]) >>> 0;
  return paths.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length)[0];
}

export class ProjectCode {
  /** The files that were needed, and were too long to parse or past the budget. */
  readonly unread = new Set<string>();
  private readonly parsed = new Map<string, LoweredFile | undefined>();
  private readonly served: Set<string>;
  private readonly byStem: Map<string, string[]>;
  private readonly byFolder: Map<string, string[]>;
  private readonly searches = new Map<string, string[]>();
  private goModules?: { name: string; folder: string }[];
  private chars = 0;

  constructor(
    readonly files: ProjectFiles,
    readonly pacer: Pacer,
  ) {
    this.served = new Set(files.paths);
    const code = files.paths.filter(grammarFor);
    this.byStem = groupBy(code, (path) =>
      /^(index|__init__)$/.test(stemOf(path)) ? fileName(folderOf(path)) : stemOf(path),
    );
    this.byFolder = groupBy(code, folderOf);
  }

  has(path: string): boolean {
    return this.served.has(path);
  }

  isParsed(path: string): boolean {
    return this.parsed.has(path);
  }

  async parse(path: string): Promise<LoweredFile | undefined> {
    const grammar = grammarFor(path);
    if (this.parsed.has(path) || !grammar || !this.has(path)) return this.parsed.get(path);
    const text = codeIn(path, this.files.read(path));
    const statements = this.chars < MAX_PROJECT_CHARS ? await lowerFile(grammar, text, this.pacer) : undefined;
    if (statements) this.chars += text.length;
    else if (!this.pacer.timedOut) this.unread.add(path);
    this.parsed.set(path, statements && { path, grammar, statements });
    return this.parsed.get(path);
  }

  /** What an import stands for: a module of this project, or else a library by its name. */
  resolveImport(from: string, { path, grammar }: LoweredFile): Value {
    let place: ModulePath | undefined;
    if (grammar === 'go') place = this.findGoPackage(from);
    else place = grammar === 'python' ? this.findPythonModule(from, path) : this.findScript(from, path);
    return place ? { kind: 'module', grammar, ...place } : { kind: 'unknown', name: from.replace(/^node:/, '') };
  }

  pythonModuleAt(base: string): ModulePath | undefined {
    if (this.has(`${base}.py`)) return { file: `${base}.py` };
    const file = joinPath(base, '__init__.py');
    if (this.has(file)) return { file, folder: base };
    const isFolder = this.files.paths.some((path) => path.startsWith(`${base}/`) && path.endsWith('.py'));
    return isFolder || base === '' ? { folder: base } : undefined;
  }

  private findPythonModule(from: string, importer: string): ModulePath | undefined {
    const dots = /^\.*/.exec(from)?.[0].length ?? 0;
    const tail = from.slice(dots).replaceAll('.', '/');
    if (dots > 0) return this.pythonModuleAt(joinPath(folderOf(importer), '../'.repeat(dots - 1) + tail));
    // A module is imported from a folder that is not itself a package.
    const isRoot = (folder: string): boolean => folder === '' || !this.has(`${folder}/__init__.py`);
    const elsewhere = (this.byStem.get(fileName(tail)) ?? []).flatMap((path) => {
      const base = path.replace(/(\/__init__)?\.py$/, '');
      return tail.includes('/') && base.endsWith(`/${tail}`) ? [base.slice(0, -tail.length - 1)] : [];
    });
    for (const root of [...foldersAbove(importer).filter(isRoot), ...elsewhere]) {
      const place = this.pythonModuleAt(joinPath(root, tail));
      if (place && place.file !== importer && (place.file || !/^(django|flask|fastapi)$/.test(tail))) return place;
    }
    return undefined;
  }

  private findScript(from: string, importer: string): { file: string } | undefined {
    const choices = (base: string): string[] =>
      [base.replace(/\.[cm]?jsx?$/, ''), joinPath(base, 'index')].flatMap((each) =>
        SCRIPT_ENDINGS.map((ending) => each + ending),
      );
    let file: string | undefined;
    if (from.startsWith('.')) file = choices(joinPath(folderOf(importer), from)).find((path) => this.has(path));
    else if (from.includes('/')) {
      // An alias such as `@/routes` is matched by the end of a path, since the settings that define it are many.
      const endings = choices(from.replace(/^[@~#$][\w-]*\//, ''));
      const alike = this.byStem.get(stemOf(from.replace(/\/index(\.\w+)?$/, ''))) ?? this.byStem.get(fileName(from));
      file = closest(
        alike?.filter((path) => endings.some((ending) => `/${path}`.endsWith(`/${ending}`))) ?? [],
        importer,
      );
    }
    return file ? { file } : undefined;
  }

  private findGoPackage(from: string): { folder: string } | undefined {
    this.goModules ??= this.files.paths
      .filter((path) => fileName(path) === 'go.mod')
      .map((path) => ({
        name: /^module\s+"?([^\s"]+)/m.exec(this.files.read(path))?.[1] ?? '',
        folder: folderOf(path),
      }));
    const steps = from.split('/');
    const folders =
      this.goModules.length > 0
        ? this.goModules.flatMap(({ name, folder }) =>
            `${from}/`.startsWith(`${name}/`) ? [joinPath(folder, `.${from.slice(name.length)}`)] : [],
          )
        : steps.slice(1).map((_, at) => steps.slice(at + 1).join('/'));
    const folder = from === 'net/http' ? undefined : folders.find((each) => this.byFolder.has(each));
    return folder === undefined ? undefined : { folder };
  }

  /** The files of a Go package whose text seems to declare a name, or a method given as `Type.Method`. */
  findGoDeclaration(folder: string, name: string): string[] {
    const [type, method] = name.replace(/[^\w.]/g, '').split('.');
    const pattern = method
      ? new RegExp(`^func \\([^)]*\\b${type}\\b[^)]*\\) ${method}\\(`, 'm')
      : new RegExp(`^((func|type|var|const) ${type}\\b|\\t${type}\\b[ \\w]*=)`, 'm');
    const key = `${folder}/${name}`;
    const declares = (path: string): boolean => /(?<!_test)\.go$/.test(path) && pattern.test(this.files.read(path));
    const found = this.searches.get(key) ?? (this.byFolder.get(folder) ?? []).filter(declares);
    this.searches.set(key, found);
    return found;
  }

  /** The file that declares a class or a constant, in a language whose names are not imported from files. */
  async findDeclaration(name: string, user: LoweredFile): Promise<string | undefined> {
    if (!/^[A-Z]\w*$/.test(name)) return undefined;
    const family = (grammar: Grammar | undefined) => (grammar === 'kotlin' ? 'java' : grammar);
    const isReadable = (path: string): boolean => family(grammarFor(path)) === family(user.grammar);
    let paths = this.byStem.get(name)?.filter(isReadable) ?? [];
    if (paths.length === 0) {
      const texts = ['class', 'interface', 'object', 'const val'].map((word) => `${word} ${name}`);
      const found =
        this.searches.get(name) ??
        (await this.files.find(['java', 'kotlin', 'c-sharp', 'php'], texts, new RegExp(`(${texts.join('|')})\\b`)));
      this.searches.set(name, found);
      paths = found.filter(isReadable);
    }
    if (paths.length < 2) return paths[0];
    const text = this.files.read(user.path).replaceAll('\\', '.');
    const imported = paths.filter((path) => text.includes(`${fileName(folderOf(path))}.${name}`));
    return closest(imported.length > 0 ? imported : paths, user.path);
  }
}
