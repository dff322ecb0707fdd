/** The versions of a module's direct dependencies by the ecosystem's own tool or its lock file. No code is shared with src/. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';

/** A package's name and its version. A lock that has a name twice gives both. */
export type Expected = [name: string, version: string][];

type Names = Record<string, string>;
interface LockedPackage {
  name: string;
  version: string;
  source?: unknown;
}

const read = (path: string): string => readFileSync(path, 'utf8');
const captures = (text: string, pattern: RegExp): Expected =>
  [...text.matchAll(pattern)].map(([, name, version]) => [name, version]);
const run = (cwd: string, command: string, ...args: string[]): string =>
  spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28 }).stdout;

/** Needs Java and Maven. */
export function askMaven(poms: readonly string[]): Map<string, Expected> {
  const expected = new Map(poms.map((pom): [string, Expected] => [pom, []]));
  if (poms.length === 0) return expected;
  const home = /Maven home: (.*)/.exec(run('.', 'mvn', '--batch-mode', '--version'))?.[1] ?? '';
  const program = fileURLToPath(new URL('EffectivePoms.java', import.meta.url));
  const output = execFileSync('java', ['-cp', join(home, 'lib', '*'), program, ...poms], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  for (const [pom, name, version] of output.split('\n').map((line) => line.split('\t')))
    expected.get(pom)?.push([name, version]);
  return expected;
}

/** Undefined if there is nothing to check the manifest against. */
export function expectedVersions(root: string, manifest: string): Expected | undefined {
  const folder = dirname(manifest);
  const lock = (name: string, place = folder): string | undefined =>
    existsSync(join(place, name)) ? read(join(place, name)) : undefined;
  const among = (locked: Expected | undefined, isNamed: (name: string) => boolean) =>
    locked?.filter(([name]) => isNamed(name));
  const pairs = (packages: LockedPackage[]): Expected => packages.map(({ name, version }) => [name, version]);
  const tomlPackages = (toml: string) => parseToml(toml).package as unknown as LockedPackage[];
  const text = read(manifest);
  switch (basename(manifest)) {
    case 'package.json': {
      const json: Record<string, Names> = JSON.parse(text);
      const ranges = { ...json.optionalDependencies, ...json.devDependencies, ...json.dependencies };
      if (lock('package-lock.json')) {
        const { dependencies = {} } = JSON.parse(
          run(folder, 'npm', 'ls', '--package-lock-only', '--json', '--depth=0', '--offline'),
        );
        return Object.entries<{ version?: string }>(dependencies).flatMap(
          ([name, { version }]): Expected => (version && !ranges[name]?.startsWith('file:') ? [[name, version]] : []),
        );
      }
      const [pnpm, yarn] = [lock('pnpm-lock.yaml', root), lock('yarn.lock')];
      if (yarn) {
        const entries = captures(yarn, /^(\S.*):\n {2}version:? "?([^"\n]+)/gm);
        return Object.entries(ranges).flatMap(([name, range]): Expected => {
          const entry = entries.find(([heading]) =>
            heading
              .replace(/"|npm:/g, '')
              .split(', ')
              .includes(`${name}@${range}`),
          );
          return entry ? [[name, entry[1]]] : [];
        });
      }
      const importer: Record<string, Record<string, { version: string }>> | undefined =
        pnpm && parseYaml(pnpm).importers[relative(root, folder) || '.'];
      return (
        importer &&
        Object.values(importer).flatMap((section) =>
          Object.entries(section).flatMap(([name, { version }]) => captures(`${name} ${version}`, /^(\S+) (\d[^(]*)/g)),
        )
      );
    }
    case 'go.mod': {
      // go.sum has the hash of the source of each version that is built.
      const direct = captures(text, /^(?:\t|require )(\S+) (v\S+)$/gm).map(([name]) => name);
      return among(captures(lock('go.sum') ?? '', /^(\S+) (v[^\s/]+) /gm), (name) => direct.includes(name));
    }
    case 'composer.json': {
      const [json, locked] = [JSON.parse(text), JSON.parse(lock('composer.lock') ?? 'null')];
      return among(
        locked ? pairs([...locked.packages, ...locked['packages-dev']]) : undefined,
        (name) => name in { ...json.require, ...json['require-dev'] },
      );
    }
    case 'Cargo.toml': {
      const locked = lock('Cargo.lock') ?? lock('Cargo.lock', root);
      const { packages = [] } = JSON.parse(
        run(folder, 'cargo', 'metadata', '--no-deps', '--offline', '--format-version=1') || '{}',
      );
      const own: { dependencies: { name: string }[] } | undefined = packages.find(
        (each: { manifest_path: string }) => each.manifest_path === manifest,
      );
      const published = locked ? pairs(tomlPackages(locked).filter(({ source }) => source)) : undefined;
      return own && among(published, (name) => own.dependencies.some((each) => each.name === name));
    }
    case 'pyproject.toml': {
      const locked = lock('uv.lock') ?? lock('poetry.lock');
      const isNamed = (name: string): boolean =>
        new RegExp(
          `^(\\s+|.*(dependencies|=) *\\[.*)?"${name.replaceAll('-', '[-_.]')}[ <>=\\[(@;"]|^${name} =`,
          'im',
        ).test(text);
      const isPublished = ({ source }: LockedPackage): boolean =>
        !/editable|virtual|"git"/.test(JSON.stringify(source ?? ''));
      return among(locked ? pairs(tomlPackages(locked).filter(isPublished)) : undefined, isNamed);
    }
    case 'Gemfile': {
      const locked = lock('Gemfile.lock');
      return locked
        ? among(captures(locked, /^ {4}(\S+) \(([\w.]+)/gm), (name) =>
            new RegExp(`^ {2}${name}( |!|$)`, 'm').test(locked),
          )
        : undefined;
    }
    case 'mix.exs': {
      const locked = lock('mix.lock');
      return locked
        ? among(captures(locked, /"(\w+)": \{:hex, :\w+, "([^"]+)"/g), (name) => text.includes(`{:${name},`))
        : undefined;
    }
    default:
      return undefined;
  }
}
