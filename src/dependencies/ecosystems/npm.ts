/** npm, pnpm and Yarn: package.json, its workspaces, and the lock file of each. */
import { posix } from 'node:path';
import { foldersAbove } from '../../text/paths.ts';
import {
  beside,
  type Ecosystem,
  folderBelow,
  MalformedManifest,
  type ManifestFiles,
  type ManifestText,
} from '../manifest-files.ts';
import { asList, asTable, asText, entriesIn, type IndentedLine, parseIndented, parseJson } from '../manifest-syntax.ts';
import {
  type Dependency,
  declaredPackages,
  gitPin,
  local,
  type Pin,
  release,
  unresolved,
  withIndirect,
} from '../model.ts';

const MANIFEST = /(^|\/)package\.json$/;
/** The first section that has a name decides its scope. */
const SCOPES = {
  optionalDependencies: 'optional',
  dependencies: undefined,
  devDependencies: 'dev',
  peerDependencies: 'peer',
};
const GIT_SOURCE =
  /^(git[+:@]|github:|gitlab:|bitbucket:|ssh:)|\.git(#|$)|^[\w-][\w.-]*\/[\w.-]+(#|$)|codeload\.github\.com\/|^[\w.-]+\/.*\/[0-9a-f]{40}$/;

/** A dependency as package.json asks for it. */
interface Request extends Pick<Dependency, 'scope' | 'stated'> {
  key: string;
  range: string;
}

interface NpmLock {
  packages: Dependency[];
  /** Whether it locks the module in that folder, below its own. Undefined if it does not list its modules. */
  covers?(folder: string): boolean;
  find(folder: string, request: Request): Dependency | undefined;
}

/** In the order of preference, unless package.json names its package manager. */
const LOCKS = [
  { name: 'npm-shrinkwrap.json', manager: 'npm', parser: parsePackageLock },
  { name: 'package-lock.json', manager: 'npm', parser: parsePackageLock },
  { name: 'pnpm-lock.yaml', manager: 'pnpm', parser: parsePnpmLock },
  { name: 'yarn.lock', manager: 'yarn', parser: parseYarnLock },
];

export const npm: Ecosystem = {
  findPackages: (files) => declaredPackages('npm', files.parseAll(MANIFEST, parsePackageJson)),
  readModules(files) {
    const manifests = files.parseAll(MANIFEST, parsePackageJson);
    const ownNames = new Set(manifests.map(([, { name }]) => name));
    return manifests.map(([manifest, { requests }]) => {
      const { lock, folder } = findLock(files, manifest) ?? {};
      const direct = requests.map((request): Dependency => {
        const { key, range, scope, stated } = request;
        // Yarn 1 leaves the modules of a workspace out of its lock file.
        const unlocked = lock && ownNames.has(key) ? { name: key, pin: local(range) } : describe(key, range);
        return { stated, ...(lock?.find(folder ?? '', request) ?? unlocked), scope, isDirect: true };
      });
      return { registry: 'npm', manifest, dependencies: withIndirect(direct, lock && !folder ? lock.packages : []) };
    });
  },
};

function parsePackageJson(file: ManifestText) {
  const json = parseJson(file);
  const requests = new Map<string, Request>();
  for (const [section, scope] of Object.entries(SCOPES)) {
    const find = file.finder(`"${section}"`);
    for (const [key, range] of entriesIn(json[section])) {
      const stated = find(`"${key}"`);
      if (!requests.has(key)) requests.set(key, { key, range: asText(range) ?? '', scope, stated });
    }
  }
  return {
    name: asText(json.name),
    version: asText(json.version),
    isPrivate: json.private === true,
    manager: asText(json.packageManager)?.split('@')[0],
    workspaces: asList(asTable(json.workspaces).packages ?? json.workspaces).flatMap((glob) => asText(glob) ?? []),
    requests: [...requests.values()],
  };
}

/** The module's own lock file, or that of the workspace that it is part of. */
function findLock(files: ManifestFiles, manifest: string): { lock: NpmLock; folder: string } | undefined {
  for (const above of foldersAbove(manifest)) {
    const root = posix.join(above, 'package.json');
    const { manager, workspaces = [] } = files.parse(root, parsePackageJson) ?? {};
    const present = LOCKS.filter(({ name }) => files.has(beside(root, name)));
    const chosen = present.find((each) => each.manager === manager) ?? present.at(0);
    const lock = chosen && files.parse(beside(root, chosen.name), chosen.parser);
    const folder = folderBelow(root, manifest);
    const isCovered =
      folder === '' || (lock?.covers?.(folder) ?? workspaces.some((glob) => isInWorkspace(folder, glob)));
    if (chosen && isCovered) return lock && { lock, folder };
  }
  return undefined;
}

/** It knows one `*` in a step, and `**` as the last step. */
function isInWorkspace(folder: string, glob: string): boolean {
  const steps = folder.split('/');
  const patterns = glob.split('/').filter((step) => step !== '' && step !== '.');
  const fits = (pattern: string, step = ''): boolean => {
    const [start, end] = pattern.split('*');
    return end === undefined ? step === start : step.startsWith(start) && step.endsWith(end);
  };
  const isDeepEnough = steps.length === patterns.length || patterns.at(-1) === '**';
  return isDeepEnough && patterns.every((pattern, at) => fits(pattern, steps[at]));
}

/** `@scope/name@rest` */
function splitAtVersion(text: string): [name: string, rest: string] {
  const at = text.indexOf('@', 1);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** The package that a version, a range, an alias, a path or a URL stands for. */
function describe(key: string, source: string): Pick<Dependency, 'name' | 'alias' | 'pin'> {
  if (!source.startsWith('npm:')) return { name: key, pin: pinFor(source) };
  const [name, range] = splitAtVersion(source.slice('npm:'.length));
  return { name, alias: name === key ? undefined : key, pin: pinFor(range) };
}

function pinFor(source: string): Pin {
  if (/^(workspace|file|link|portal):|^\.{0,2}\//.test(source)) return local(source);
  if (GIT_SOURCE.test(source))
    return gitPin(/(?:#(?:commit=|tag=)?|\/(?=[0-9a-f]{40}$))([^#&]+)$/.exec(source)?.[1], source);
  const version = /^[=v]?(\d+\.\d+\.\d+([-+][\w.+-]+)?)$/.exec(source)?.[1];
  return version ? release(version) : unresolved(source);
}

function parsePackageLock(file: ManifestText): NpmLock {
  const json = parseJson(file);
  /** By the folder that each is installed in. */
  const installed = new Map<string, Dependency>();
  const find = file.finder(json.packages ? '"packages"' : '"dependencies"');
  const add = (folder: string, key: string, entry: Record<string, unknown>, heading: string): void => {
    const [name, resolved = '', version = ''] = [entry.name, entry.resolved, entry.version].map(asText);
    const source = entry.link ? `link:${resolved}` : GIT_SOURCE.test(resolved) ? resolved : version;
    const described = describe(key, name ? `npm:${name}@${source}` : source);
    installed.set(folder, { ...described, isDirect: false, stated: find(`"${heading}": {`) });
  };
  // The first format nests its packages. The later ones list them by folder.
  const addNested = (above: string, entries: unknown): void => {
    for (const [key, entry] of entriesIn(entries)) {
      add(`${above}node_modules/${key}`, key, asTable(entry), key);
      addNested(`${above}node_modules/${key}/`, asTable(entry).dependencies);
    }
  };
  if (!json.packages) addNested('', json.dependencies);
  for (const [folder, entry] of entriesIn(json.packages)) {
    const [, ...keys] = folder.split('node_modules/');
    if (keys.length > 0) add(folder, keys[keys.length - 1], asTable(entry), folder);
  }
  const folders = new Set(Object.keys(asTable(json.packages)));
  return {
    packages: [...installed.values()],
    covers: (folder) => folders.has(folder),
    find: (folder, { key }) =>
      foldersAbove(folder ? `${folder}/` : '')
        .map((above) => installed.get(`${above && `${above}/`}node_modules/${key}`))
        .find(Boolean),
  };
}

/** `key: value` in YAML, and `key "value"` in Yarn 1. */
function keyAndValue({ text }: IndentedLine): [key: string, value: string] {
  const [, key = text, value = ''] = /^(?:'|")?(.+?)['"]?(?::$|:? ['"]?(.*?)['"]?$)/.exec(text) ?? [];
  return [key, value];
}

function childNamed(lines: readonly IndentedLine[], name: string): IndentedLine | undefined {
  return lines.findLast((line) => line.text.startsWith(name) && keyAndValue(line)[0] === name);
}

function valueNamed(lines: readonly IndentedLine[], name: string): string | undefined {
  const line = childNamed(lines, name);
  return line && keyAndValue(line)[1];
}

function parseYarnLock(file: ManifestText): NpmLock {
  const byRequest = new Map<string, Dependency>();
  const byKey = new Map<string, Set<Dependency>>();
  for (const { text, children, stated } of parseIndented(file)) {
    if (!text.endsWith(':')) throw new MalformedManifest(`line ${stated.line} is no entry of a lock file`);
    if (text === '__metadata:') continue;
    const requests = text.slice(0, -1).replaceAll('"', '').split(', ').map(splitAtVersion);
    const [resolvedName, resolution] = splitAtVersion(valueNamed(children, 'resolution') ?? '');
    const origin = resolution || (valueNamed(children, 'resolved') ?? '');
    for (const [key, range] of requests) {
      const source = [origin, range].find((each) => /git|local/.test(pinFor(each).kind));
      const pin = pinFor(source ?? valueNamed(children, 'version') ?? '');
      const name = resolvedName || describe(key, range).name;
      const dependency = { name, alias: name === key ? undefined : key, pin, isDirect: false, stated };
      byRequest.set(`${key}@${range.replace(/^npm:/, '')}`, dependency);
      byKey.set(key, (byKey.get(key) ?? new Set()).add(dependency));
    }
  }
  /** A catalog or a `resolutions` entry stands in for the range, so the request itself is not in the file. */
  const onlyVersion = (key: string): Dependency | undefined => {
    const found = [...(byKey.get(key) ?? [])];
    return new Set(found.map(({ stated }) => stated.line)).size === 1 ? found[0] : undefined;
  };
  return {
    packages: [...byRequest.values()],
    find: (_, { key, range }) =>
      byRequest.get(`${key}@${range.replace(/^npm:/, '')}`) ??
      (range.startsWith('catalog:') ? onlyVersion(key) : undefined),
  };
}

function parsePnpmLock(file: ManifestText): NpmLock {
  const top = parseIndented(file);
  const format = Number.parseFloat(valueNamed(top, 'lockfileVersion') ?? '');
  if (Number.isNaN(format)) throw new MalformedManifest('it has no lockfileVersion');
  // The versions of peers follow a package's own: in parentheses, or before format 6 after an underscore.
  const withoutPeers = (id: string): string => id.replace(format < 6 ? /(?<=\d\.\d+\.\d[^_/]*)_.*/ : /\(.*/, '');
  /** A package's id is `name@version`, with a `/` in front before format 9, and `/name/version` before format 6. */
  const asAlias = (id: string): string =>
    `npm:${(format < 6 ? id.replace(/\/(?=[^/]*$)/, '@') : id).replace(/^\//, '')}`;
  const locked = (key: string, source: string, { stated }: IndentedLine): Dependency => ({
    ...describe(key, source),
    isDirect: false,
    stated,
  });
  const readImporter = (sections: readonly IndentedLine[]): Map<string, Dependency> =>
    new Map(
      Object.keys(SCOPES)
        .flatMap((section) => childNamed(sections, section)?.children ?? [])
        .map((entry) => {
          const line = childNamed(entry.children, 'version') ?? entry;
          const [[key], id] = [keyAndValue(entry), withoutPeers(keyAndValue(line)[1])];
          return [key, locked(key, /^\/|^@?[\w./-]+@\d/.test(id) ? asAlias(id) : id, line)];
        }),
    );
  const importers = new Map([['.', readImporter(top)]]);
  for (const importer of childNamed(top, 'importers')?.children ?? []) {
    importers.set(keyAndValue(importer)[0], readImporter(importer.children));
  }
  const packages = (childNamed(top, 'packages')?.children ?? []).map((line) => ({
    ...locked('', asAlias(withoutPeers(keyAndValue(line)[0])), line),
    alias: undefined,
  }));
  return {
    packages,
    covers: (folder) => importers.has(folder),
    find: (folder, { key }) => importers.get(folder || '.')?.get(key),
  };
}
