/** Where an import of TypeScript or JavaScript leads: by a relative path, by tsconfig.json or package.json, or by a package's name. */
import { isBuiltin } from 'node:module';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { folderOf } from '../../../text/paths.ts';
import type { CodeFile, FileFacts } from '../../facts/facts.ts';
import { type FileFinder, joinPath, nearest } from '../../file-finder.ts';
import { isResolved } from '../../grammars.ts';

const ENDINGS = ['', '.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.vue'];
const CONFIG_NAMES = ['tsconfig.json', 'tsconfig.app.json', 'tsconfig.base.json', 'jsconfig.json'];

const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const TsConfig = z.object({
  compilerOptions: optional(
    z.object({ baseUrl: optional(z.string()), paths: optional(z.record(z.string(), z.array(z.string()))) }),
  ),
});
const PackageJson = z.object({
  name: optional(z.string()),
  source: optional(z.string()),
  main: optional(z.string()),
  imports: optional(z.record(z.string(), z.unknown())),
});
/** How deep the conditions of a package's `imports` are followed. */
const MAX_CONDITIONS = 5;

function readJson<T>(finder: FileFinder, { id }: CodeFile, schema: z.ZodType<T>): T | undefined {
  return finder.once(`json ${id}`, () => schema.safeParse(parse(finder.index.text(id))).data);
}

/** An import may name the compiled file, or leave out the extension or `index`. */
function findSource(finder: FileFinder, tree: string, path: string): CodeFile | undefined {
  for (const stem of [path, path.replace(/\.[cm]?jsx?$/, ''), joinPath(path, 'index')]) {
    for (const ending of ENDINGS) {
      const file = /\.([cm]?[jt]sx?|vue)$/.test(stem + ending) && finder.at(tree, stem + ending);
      if (file && isResolved(file.path)) return file;
    }
  }
  return undefined;
}

/** The targets of the patterns that a specifier fits, the longest pattern first. A `*` stands for any text. */
function mapPaths(patterns: Record<string, unknown>, specifier: string): string[] {
  return Object.entries(patterns)
    .sort(([a], [b]) => b.length - a.length)
    .flatMap(([pattern, targets]) => {
      const [start, end] = pattern.split('*');
      if (end === undefined) return pattern === specifier ? pathsIn(targets) : [];
      const middle = specifier.slice(start.length, specifier.length - end.length);
      return start + middle + end === specifier ? pathsIn(targets).map((path) => path.split('*').join(middle)) : [];
    });
}

/** A target is a path, a list of targets, or a target for each condition. */
function pathsIn(target: unknown, depth = 0): string[] {
  if (typeof target === 'string') return [target];
  return depth < MAX_CONDITIONS ? Object.values(target ?? {}).flatMap((each) => pathsIn(each, depth + 1)) : [];
}

/** A manifest names compiled files, whose sources are by custom in `src`. */
const sourceOf = (path: string): string => path.replace(/^(\.\/)?(dist|lib|build)\//, 'src/');

/** Where the nearest package.json sends a specifier that starts with `#`. */
function subpathImports(finder: FileFinder, manifests: readonly CodeFile[], specifier: string): string[] {
  const [manifest] = manifests.toSorted((a, b) => b.path.length - a.path.length);
  if (!manifest || !specifier.startsWith('#')) return [];
  return mapPaths(readJson(finder, manifest, PackageJson)?.imports ?? {}, specifier)
    .filter((path) => path.startsWith('./'))
    .flatMap((path) => [sourceOf(path), path])
    .map((path) => joinPath(folderOf(manifest.path), path));
}

/** The paths that the configs above a file give to a specifier. */
function configuredPaths(finder: FileFinder, from: FileFacts, specifier: string): string[] {
  const configs = CONFIG_NAMES.flatMap((name) => finder.above(from, name));
  return configs
    .sort((a, b) => folderOf(b.path).length - folderOf(a.path).length)
    .flatMap((config) => {
      const { baseUrl, paths = {} } = readJson(finder, config, TsConfig)?.compilerOptions ?? {};
      return [...mapPaths(paths, specifier), ...(baseUrl ? [specifier] : [])].map((path) =>
        joinPath(folderOf(config.path), baseUrl ?? '', path),
      );
    });
}

function findModule(finder: FileFinder, from: FileFacts, specifier: string): CodeFile[] | undefined {
  const first = (tree: string, paths: string[]): CodeFile[] =>
    paths.flatMap((path) => findSource(finder, tree, path) ?? []).slice(0, 1);
  if (specifier.startsWith('.')) return first(from.tree, [joinPath(folderOf(from.path), specifier)]);
  const manifests = finder.above(from, 'package.json');
  // Bundlers set these aliases in code, and by custom to the folder of sources.
  const aliased = /^(?:\/?@|~)\/(.*)/.exec(specifier)?.[1];
  const roots = aliased ? [...manifests.map(({ path }) => folderOf(path)), ''] : [];
  const customary = roots.flatMap((root) => [joinPath(root, 'src', aliased ?? ''), joinPath(root, aliased ?? '')]);
  const configured = first(from.tree, [
    ...configuredPaths(finder, from, specifier),
    ...subpathImports(finder, manifests, specifier),
    ...customary,
  ]);
  if (configured.length > 0) return configured;
  if (isBuiltin(specifier)) return undefined;

  const [, name, inside = ''] = /^((?:@[^/]+\/)?[^/]*)\/?(.*)/s.exec(specifier) ?? [];
  const [manifest] = nearest(
    from,
    finder.named('package.json').filter((file) => readJson(finder, file, PackageJson)?.name === name),
  );
  if (!manifest) return manifests.some(({ id }) => finder.index.text(id).includes(`"${name}"`)) ? undefined : [];
  const { source, main } = readJson(finder, manifest, PackageJson) ?? {};
  const entries = inside ? [inside] : [source ?? 'src', main ?? ''];
  const sources = entries.flatMap((entry) => [sourceOf(entry), entry, `src/${entry}`]);
  return first(
    manifest.tree,
    [...sources, ''].map((path) => joinPath(folderOf(manifest.path), path)),
  );
}

/** Undefined for Node's modules, and for a dependency that is not in the index. */
export async function findModuleFiles(
  finder: FileFinder,
  from: FileFacts,
  specifier: string,
): Promise<CodeFile[] | undefined> {
  return finder.once(`import ${from.tree}/${folderOf(from.path)} ${specifier}`, () =>
    findModule(finder, from, specifier),
  );
}
