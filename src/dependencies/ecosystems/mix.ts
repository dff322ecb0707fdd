/** Mix: mix.exs and mix.lock. The first is Elixir, so only the dependencies that are written out plainly are read. */
import { beside, type Ecosystem, MalformedManifest, type ManifestText } from '../manifest-files.ts';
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

const MANIFEST = /(^|\/)mix\.exs$/;
/** A tuple of a name, and then a requirement or the option that names a source. */
const DECLARATION = /\{\s*:(\w+),\s*((?:"[~<>=\d]|@\w|(?:git|github|path|in_umbrella|only|override):)[^{}]*)\}/g;

export const mix: Ecosystem = {
  findPackages: (files) => declaredPackages('hex', files.parseAll(MANIFEST, parseMixExs)),
  readModules: (files) =>
    files.parseAll(MANIFEST, parseMixExs).map(([manifest, { lockfile, required }]) => {
      const lock = files.parse(beside(manifest, lockfile ?? 'mix.lock'), parseMixLock);
      // Mix leaves a package in the lock after it has been replaced by a folder.
      const direct = required.map((each) =>
        each.pin.kind === 'local' ? each : { ...each, ...lock?.get(each.name), isDirect: true },
      );
      const folders = new Set(required.filter(({ pin }) => pin.kind === 'local').map(({ name }) => name));
      const others = lock && !lockfile ? [...lock.values()].filter(({ name }) => !folders.has(name)) : [];
      return { registry: 'hex', manifest, dependencies: withIndirect(direct, others) };
    }),
};

function parseMixExs(script: ManifestText) {
  const file = script.withoutComments(/("(?:\\.|[^"\\\n])*")|#.*/g);
  const required = file.matches(DECLARATION).map(
    ({ groups: [name = '', rest = ''], stated }): Dependency => ({
      name,
      pin: pinFor(rest),
      scope: /\bonly: *\[?:(\w+)/.exec(rest)?.[1],
      isDirect: true,
      stated,
    }),
  );
  return {
    name: /\bapp: *:(\w+)/.exec(file.text)?.[1],
    version: /(?:@version|\bversion:) +"([^"]+)"/.exec(file.text)?.[1],
    /** The applications of an umbrella share its lock. */
    lockfile: /\blockfile: *"((?:\.\.\/)+mix\.lock)"/.exec(file.text)?.[1],
    required,
  };
}

function pinFor(rest: string): Pin {
  const option = (name: string): string | undefined => new RegExp(`\\b${name}: *"([^"]*)`).exec(rest)?.[1];
  const [path, repository, tag] = [option('path'), option('git') ?? option('github'), option('tag')];
  if (path || rest.includes('in_umbrella:')) return local(path ?? 'umbrella');
  if (repository) return repositoryPin(repository, tag, option('ref'));
  const range = /^"([^"]*)|^(@\w+)/.exec(rest)?.slice(1).find(Boolean) ?? '';
  const version = /^(?:== *)?(\d+\.\d+\.\d+\S*)$/.exec(range)?.[1];
  return version ? release(version) : unresolved(range);
}

/** By the name of the application, which the package's own may differ from. */
function parseMixLock(file: ManifestText): Map<string, Dependency> {
  if (!/^%\{/m.test(file.text) || !file.text.trimEnd().endsWith('}'))
    throw new MalformedManifest('it is not a whole map');
  const entries = file.matches(/"([\w.-]+)"(?::| =>) \{:(?:hex, :"?([\w.-]+)"?|git, "[^"]*"), "([^"]*)"/g);
  return new Map(
    entries.map(({ groups: [key = '', hexName, version = ''], stated }) => {
      const name = hexName ?? key;
      const pin = hexName ? release(version) : gitPin(version, version);
      return [key, { name, alias: name === key ? undefined : key, pin, isDirect: false, stated }];
    }),
  );
}
