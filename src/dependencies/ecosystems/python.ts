/** pip, Poetry and uv: pyproject.toml, requirements files, setup.py, setup.cfg, poetry.lock and uv.lock. */
import { groupBy } from '../../collections.ts';
import { beside, type Ecosystem, folderBelow, type ManifestFiles, ManifestText } from '../manifest-files.ts';
import { asList, asTable, asText, entriesIn, parseToml, tomlKeyFinder } from '../manifest-syntax.ts';
import {
  type Dependency,
  declaredPackages,
  gitPin,
  local,
  type Module,
  type Pin,
  packageKey,
  release,
  repositoryPin,
  type SourceLine,
  unresolved,
  withIndirect,
} from '../model.ts';

const PROJECT = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;
const REQUIREMENTS = /(^|\/)([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/;

interface PythonProject {
  name?: string;
  version?: string;
  required: Dependency[];
}

interface PythonLock {
  /** A lock for several platforms or versions of Python may have a package more than once. */
  packages: Map<string, Dependency[]>;
  /** The folders of a uv workspace's members, below the lock's own. */
  members: Set<string>;
}

export const python: Ecosystem = {
  findPackages: (files) => declaredPackages('pypi', files.parseAll(PROJECT, parseProject)),
  readModules: (files) => [
    ...files.parseAll(PROJECT, parseProject).map(([manifest, { required }]) => lockProject(files, manifest, required)),
    ...files
      .parseAll(REQUIREMENTS, parseRequirements)
      .map(([manifest, dependencies]): Module => ({ registry: 'pypi', manifest, dependencies })),
  ],
};

function lockProject(files: ManifestFiles, manifest: string, required: readonly Dependency[]): Module {
  const ownLock = ['uv.lock', 'poetry.lock'].map((name) => beside(manifest, name)).find((path) => files.has(path));
  const path = manifest.endsWith('.toml') ? (ownLock ?? files.nearest(manifest, 'uv.lock')) : undefined;
  const found = files.parse(path, parseLock);
  const lock = path && (ownLock || found?.members.has(folderBelow(path, manifest))) ? found : undefined;
  const direct = new Map<string, Dependency>();
  for (const dependency of required) {
    const key = packageKey('pypi', dependency.name);
    const locked = lock?.packages.get(key) ?? [];
    const versions = locked.map(({ pin }) => (pin.kind === 'release' ? pin.version : pin.kind));
    const [{ name, pin, stated } = dependency] = locked;
    const inForce = new Set(versions).size > 1 ? unresolved(versions.join(' or ')) : pin;
    if (!direct.has(key)) direct.set(key, { ...dependency, name, pin: inForce, stated });
  }
  const others = ownLock && lock ? [...lock.packages.values()].flat() : [];
  return { registry: 'pypi', manifest, dependencies: withIndirect([...direct.values()], others) };
}

/** A requirement as PEP 508 writes it, or pip's `URL#egg=name`. */
function readRequirement(text: string, stated: SourceLine, scope?: string): Dependency[] {
  const [, url, egg] = /^(?:-e +)?(\S+)#egg=([\w.-]+)/.exec(text) ?? [];
  const [, name, rest = ''] = egg
    ? ['', egg, `@${url}`]
    : (/^(\w[\w.-]*)\s*(?:\[[^\]]*\])?\s*(?=[(<>=!~@;]|$)([^;]*)/.exec(text) ?? []);
  return name ? [{ name, pin: pinFor(rest.replace(/ --.*|[()\s]/g, '')), scope, isDirect: true, stated }] : [];
}

function pinFor(specifier: string): Pin {
  if (/^@(file:|\.)/.test(specifier)) return local(specifier.slice(1));
  if (specifier.startsWith('@git+'))
    return gitPin(/:\/\/[^/]*\/[^@]*@([^#]+)/.exec(specifier)?.[1], specifier.slice(1));
  const version = /^={2,3}([\w.!+-]+)$/.exec(specifier)?.[1];
  return version ? release(version) : unresolved(specifier);
}

function parseRequirements(file: ManifestText): Dependency[] {
  // A requirement goes with its indented lines, which hold its hashes and what pip-compile says that it is needed by.
  return file
    .matches(/^[ \t]*([^\s#].*)((?:\n[ \t]+[#-].*)*)/gm)
    .flatMap(({ groups: [line = '', below = ''], stated }) => {
      const neededBy = /# via\b([\s\S]*)/.exec(line + below)?.[1];
      const isDirect = neededBy === undefined || /-r |\((pyproject\.toml|setup\.\w+)\)/.test(neededBy);
      return readRequirement(line.replace(/\s#.*|\\$/, '').trim(), stated).map((dependency) => ({
        ...dependency,
        isDirect,
      }));
    });
}

function parseProject(file: ManifestText): PythonProject {
  return file.path.endsWith('.toml')
    ? parsePyproject(file)
    : file.path.endsWith('.py')
      ? parseSetupPy(file)
      : parseSetupCfg(file);
}

function parsePyproject(file: ManifestText): PythonProject {
  const toml = parseToml(file);
  const lineOfKey = tomlKeyFinder(file);
  const [project, tool] = [toml.project, toml.tool].map(asTable);
  const poetry = asTable(tool.poetry);
  const sources = asTable(asTable(tool.uv).sources);
  const lines = file.text.split('\n');
  const readList = (list: unknown, scope: string | undefined, ...key: string[]): Dependency[] => {
    const first = lineOfKey(...key).line;
    const find = new ManifestText(file.path, lines.slice(first - 1).join('\n')).finder();
    return asList(list)
      .flatMap((text) => asText(text) ?? [])
      .flatMap((text) => readRequirement(text, file.at(first - 1 + find(text.split(';')[0]).line), scope))
      .map((each) => ({ ...each, pin: sourcePin(sources[each.name]) ?? each.pin }));
  };
  const readPoetry = (table: unknown, scope: string | undefined, ...key: string[]): Dependency[] =>
    entriesIn(table)
      .filter(([name]) => name !== 'python')
      .map(([name, given]) => {
        const range = asText(given) ?? asText(asTable(given).version) ?? '';
        const pin = sourcePin(given) ?? pinFor(/^\d[^*,]*$/.test(range) ? `==${range}` : range);
        return { name, pin, scope, isDirect: true, stated: lineOfKey('tool', 'poetry', ...key, name) };
      });
  return {
    name: asText(project.name ?? poetry.name),
    version: asText(project.version ?? poetry.version),
    required: [
      ...readList(project.dependencies, undefined, 'project', 'dependencies'),
      ...readPoetry(poetry.dependencies, undefined, 'dependencies'),
      ...entriesIn(project['optional-dependencies']).flatMap(([extra, list]) =>
        readList(list, extra, 'project', 'optional-dependencies', extra),
      ),
      ...entriesIn(toml['dependency-groups']).flatMap(([group, list]) =>
        readList(list, group, 'dependency-groups', group),
      ),
      ...readList(asTable(tool.uv)['dev-dependencies'], 'dev', 'tool', 'uv', 'dev-dependencies'),
      ...readPoetry(poetry['dev-dependencies'], 'dev', 'dev-dependencies'),
      ...entriesIn(poetry.group).flatMap(([group, table]) =>
        readPoetry(asTable(table).dependencies, group, 'group', group, 'dependencies'),
      ),
    ],
  };
}

/** Poetry and uv name a repository or a folder with the same keys. */
function sourcePin(source: unknown): Pin | undefined {
  const { git, rev, tag, path, workspace } = asTable(source);
  if (typeof git === 'string') return repositoryPin(git, asText(tag), asText(rev));
  return path || workspace ? local(asText(path) ?? 'workspace') : undefined;
}

function parseSetupPy(script: ManifestText): PythonProject {
  const file = script.withoutComments(/("[^"\n]*"|'[^'\n]*')|#.*/g);
  const call = file.text.slice(Math.max(file.text.search(/\bsetup\(/), 0));
  const argument = (name: string): string | undefined =>
    new RegExp(`\\b${name}\\s*=\\s*["']([\\w.-]+)["']`).exec(call)?.[1];
  const list = /\binstall_requires\s*=\s*\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)/.exec(file.text)?.[1] ?? '';
  const find = file.finder('install_requires');
  const required = [...list.matchAll(/"[^"\n]*"|'[^'\n]*'/g)].flatMap(([quoted]) =>
    readRequirement(quoted.slice(1, -1), find(quoted)),
  );
  return { name: argument('name'), version: argument('version'), required };
}

function parseSetupCfg(file: ManifestText): PythonProject {
  const metadata = /^\[metadata\]\n((?:(?!\[).*\n)*)/m.exec(file.text)?.[1] ?? '';
  const field = (name: string): string | undefined => new RegExp(`^${name} *= *([\\w.-]+)$`, 'm').exec(metadata)?.[1];
  const required = file
    .matches(/^install_requires *=(.*(?:\n[ \t].*)*)/gm)
    .flatMap(({ groups: [list = ''], stated }) =>
      list.split('\n').flatMap((line, at) => readRequirement(line.trim(), file.at(stated.line + at))),
    );
  return { name: field('name'), version: field('version'), required };
}

/** poetry.lock and uv.lock differ only in how they write a package's source. */
function parseLock(file: ManifestText): PythonLock {
  const packages: Dependency[] = [];
  const members = new Set<string>();
  const find = file.finder();
  for (const entry of asList(parseToml(file).package).map(asTable)) {
    const [name = '', version = ''] = [entry.name, entry.version].map(asText);
    const source = asTable(entry.source);
    const folder = asText(
      source.editable ?? source.virtual ?? source.directory ?? (source.type === 'directory' ? source.url : undefined),
    );
    const commit = asText(source.resolved_reference) ?? asText(source.git)?.split('#').at(1);
    if (folder) members.add(folder);
    const pin = folder ? local(folder) : commit ? gitPin(commit, version) : release(version);
    packages.push({ name, pin, isDirect: false, stated: find(`\nname = "${name}"`) });
  }
  return { packages: groupBy(packages, ({ name }) => packageKey('pypi', name)), members };
}
