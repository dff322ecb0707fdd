/** Bundler: Gemfile, gemspecs and Gemfile.lock. The first two are Ruby, so only their plain declarations are read. */
import { folderOf } from '../../text/paths.ts';
import { beside, type Ecosystem, MalformedManifest, type ManifestText } from '../manifest-files.ts';
import { parseIndented } from '../manifest-syntax.ts';
import {
  type Dependency,
  declaredPackages,
  gitPin,
  local,
  type Pin,
  release,
  repositoryPin,
  unresolved,
  withIndirect,
} from '../model.ts';

const MANIFEST = /(^|\/)Gemfile$|\.gemspec$/;
const DECLARATION = /^[ \t]*(?:gem|\w+\.add_(\w*)dependency)[ (]+["']([\w.-]+)["']((?:,\s*\n|.)*)/gm;

export const bundler: Ecosystem = {
  findPackages: (files) => declaredPackages('rubygems', files.parseAll(/\.gemspec$/, parseRuby)),
  readModules: (files) =>
    files.parseAll(MANIFEST, parseRuby).map(([manifest, { name, required }]) => {
      const isGemfile = manifest.endsWith('Gemfile');
      const lockPath = isGemfile ? beside(manifest, 'Gemfile.lock') : files.nearest(manifest, 'Gemfile.lock');
      const found = files.parse(lockPath, parseGemfileLock);
      const isLocked = folderOf(lockPath ?? '') === folderOf(manifest) || found?.get(name ?? '')?.pin.kind === 'local';
      const lock = isLocked ? found : undefined;
      const direct = new Map(required.map((each) => [each.name, { ...each, ...lock?.get(each.name), isDirect: true }]));
      // The lock also knows the gems that the Gemfile names in a loop, or in another file.
      const others = isGemfile ? [...(lock?.values() ?? [])] : [];
      return { registry: 'rubygems', manifest, dependencies: withIndirect([...direct.values()], others) };
    }),
};

function parseRuby(script: ManifestText) {
  const file = script.withoutComments(/("[^"\n]*"|'[^'\n]*')|#.*/g);
  const field = (name: string): string | undefined =>
    new RegExp(`\\.${name}\\s*=\\s*["']([\\w.-]+)["']`).exec(file.text)?.[1];
  const required = file.matches(DECLARATION).map(
    ({ groups: [kind, name = '', rest = ''], stated }): Dependency => ({
      name,
      pin: pinFor(rest),
      scope: kind === 'development_' ? 'dev' : undefined,
      isDirect: true,
      stated,
    }),
  );
  const name = field('name') ?? /Specification\.new[ (]+["']([\w.-]+)/.exec(file.text)?.[1];
  return { name, version: field('version'), required };
}

/** `rest` is what follows the gem's name: requirements, and then options. */
function pinFor(rest: string): Pin {
  const option = (name: string): string | undefined => new RegExp(`\\b${name}(?::| *=>) *["']([^"']*)`).exec(rest)?.[1];
  const [path, repository, tag] = [option('path'), option('git') ?? option('github'), option('tag')];
  if (path) return local(path);
  if (repository) return repositoryPin(repository, tag, option('ref'));
  const range = [...rest.matchAll(/[,[]\s*["']([~<>=!\d][^"']*)/g)].map(([, requirement]) => requirement).join(', ');
  const version = /^(?:= *)?(\d[\w.]*)$/.exec(range)?.[1];
  return version ? release(version) : unresolved(range);
}

function parseGemfileLock(file: ManifestText): Map<string, Dependency> {
  const sections = parseIndented(file);
  const listed = sections.find(({ text }) => text === 'DEPENDENCIES');
  if (!listed) throw new MalformedManifest('it has no DEPENDENCIES');
  const direct = new Set(listed.children.map(({ text }) => text.split(/[ !]/)[0]));
  const gems = new Map<string, Dependency>();
  for (const { text: source, children } of sections) {
    const field = (name: string) => children.find(({ text }) => text.startsWith(`${name}:`));
    const value = (name: string): string => field(name)?.text.slice(name.length + 2) ?? '';
    for (const { text, stated } of field('specs')?.children ?? []) {
      // A platform may follow the version, after a hyphen.
      const [, name, version] = /^(\S+) \(([^-)]+)/.exec(text) ?? [];
      const pin =
        source === 'GIT'
          ? gitPin(value('revision'), version)
          : source === 'PATH'
            ? local(value('remote'))
            : release(version);
      if (name && !gems.has(name)) gems.set(name, { name, pin, isDirect: direct.has(name), stated });
    }
  }
  return gems;
}
