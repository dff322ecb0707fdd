/**
 * Gradle, in Groovy or Kotlin: build scripts, their properties, version catalogs, platforms and gradle.lockfile. A script
 * is a program, so only the declarations that are written out plainly are read.
 */
import { posix } from 'node:path';
import { folderOf, foldersAbove } from '../../text/paths.ts';
import { beside, type Ecosystem, type ManifestFiles, type ManifestText } from '../manifest-files.ts';
import {
  asList,
  asTable,
  asText,
  entriesIn,
  expandProperties,
  parseToml,
  type StatedValue,
  tomlKeyFinder,
} from '../manifest-syntax.ts';
import { type Dependency, local, release, type SourceLine, unresolved, withIndirect } from '../model.ts';
import { mavenPin, PomResolver } from './maven.ts';

const SCRIPTS = ['build.gradle', 'build.gradle.kts'];
const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const MANIFEST = /(^|\/)build\.gradle(\.kts)?$/;
const STRING_OR_COMMENT = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const PROPERTY = /\$\{(?:[\w.]*[pP]roperty\(["']([\w.-]+)["']\)|([\w.]+))\}|\$(\w+(?:\.\w+)*)/;
const ASSIGNMENT =
  /(?<![\w.])(?:([\w.]+)[ \t]*=|(?:extra|ext)\[["']([\w.-]+)["']\][ \t]*=|set\(["']([\w.-]+)["'],|(group|version)(?= ))[ \t]*["']([^"'\n]*)["'][ \t]*(?=[;)}]|$)/gm;
const CONFIGURATION =
  /\w*(?:[iI]mplementation|[cC]ompileOnly(?:Api)?|[rR]untimeOnly|[aA]nnotationProcessor|Api|Compile|Runtime)|api|compile|runtime|kapt\w*|ksp\w*|developmentOnly|mavenBom/;
/** A configuration and its arguments, which go on past the end of a line after a comma or an opening parenthesis. */
const DECLARATION = new RegExp(
  `(?<![\\w.-])(${CONFIGURATION.source})"?(?:[ \\t]*\\(\\s*|[ \\t]+)((?:,\\s*\\n|[^\\n;])+)`,
  'g',
);

/** A dependency before its properties and platforms are applied. An empty version is left to a platform. */
interface Notation {
  name: string;
  version: StatedValue;
}

export const gradle: Ecosystem = {
  findPackages: (files) =>
    files.parseAll(MANIFEST, parseScript).flatMap(([manifest, { assigned }]) => {
      const expand = propertyExpander(files, manifest);
      const value = (...names: string[]): string | undefined =>
        names
          .map((name) => expand({ text: `$${name}`, stated: { path: manifest, line: 1 } }).text)
          .find((text) => !text.includes('$'));
      const settings = files.nearest(manifest, ...SETTINGS);
      const rootName = settings && folderOf(settings) === folderOf(manifest) ? value('rootProject.name') : undefined;
      const ownProperties = files.parse(beside(manifest, 'gradle.properties'), parseProperties);
      const given = (assigned.get('artifactId') ?? ownProperties?.get('POM_ARTIFACT_ID'))?.text;
      const [group, artifact] = [value('GROUP', 'group'), given ?? rootName ?? posix.basename(folderOf(manifest))];
      const version = value('VERSION_NAME', 'version');
      return group && artifact ? [{ registry: 'maven', name: `${group}:${artifact}`, version, manifest }] : [];
    }),
  readModules(files, findPublished) {
    const poms = new PomResolver(findPublished);
    return files.parseAll(MANIFEST, parseScript).map(([manifest, { declarations }]) => {
      const expand = propertyExpander(files, manifest);
      const declared = declarations.flatMap(({ configuration, text, stated }) =>
        readNotations(files, manifest, text, stated).map(({ name, version }) => ({
          name: expand({ text: name, stated }).text,
          version: expand(version),
          isPlatform: configuration === 'mavenBom' || /^(enforcedP|p)latform\b/.test(text),
          scope: /^(implementation|api|compile)$/.test(configuration) ? undefined : configuration,
        })),
      );
      const platforms = declared
        .filter(({ isPlatform }) => isPlatform)
        .map(({ name, version }) => poms.readBom(name, version.text));
      const locked = files.parse(beside(manifest, 'gradle.lockfile'), parseLockfile) ?? [];
      const direct = new Map<string, Dependency>();
      for (const { name, version, scope } of declared) {
        const lacks = platforms.find((platform) => platform.lacks)?.lacks;
        const managed = platforms.flatMap(({ entries }) => entries.get(`${name}:jar:`) ?? []);
        const written = {
          pin: name.startsWith(':') ? local('') : mavenPin(version.text, lacks),
          stated: version.stated,
        };
        const inLock = locked.filter((each) => each.name === name);
        const candidates =
          inLock.length > 0 ? inLock : [...(version.text || managed.length === 0 ? [written] : []), ...managed];
        if (!direct.has(name)) direct.set(name, { name, ...agreedVersion(candidates), scope, isDirect: true });
      }
      return { registry: 'maven', manifest, dependencies: withIndirect([...direct.values()], locked) };
    });
  },
};

/** Gradle chooses among several versions by rules that a script can change. */
function agreedVersion(candidates: Pick<Dependency, 'pin' | 'stated'>[]): Pick<Dependency, 'pin' | 'stated'> {
  const versions = new Set(
    candidates.map(({ pin }) => (pin.kind === 'release' ? pin.version : pin.kind === 'git' ? pin.ref : pin.written)),
  );
  const [{ pin, stated }] = candidates;
  return { pin: versions.size > 1 ? unresolved([...versions].join(' or ')) : pin, stated };
}

function parseScript(script: ManifestText) {
  const file = script.withoutComments(STRING_OR_COMMENT);
  const assigned = new Map<string, StatedValue | undefined>();
  const assign = (name: string, value: StatedValue): void => {
    // A name that is given two values has one of them, by a condition that we cannot follow.
    assigned.set(name, assigned.has(name) && assigned.get(name)?.text !== value.text ? undefined : value);
  };
  for (const { groups, stated } of file.matches(ASSIGNMENT)) {
    const name = bareProperty(groups.find(Boolean) ?? '');
    // Tasks have a `group` too, which is a plain word.
    if (name !== 'group' || /[.$]/.test(groups[4] ?? '')) assign(name, { text: groups[4] ?? '', stated });
  }
  // A map, as in `versions = [spring: '6.1.0']`.
  for (const { groups, stated } of file.matches(/\b(\w+)[ \t]*=[ \t]*\[([^[\]]*)\]/g)) {
    const [map, entries = ''] = groups;
    for (const [at, line] of entries.split('\n').entries()) {
      for (const [, key, text] of line.matchAll(/\b(\w+)["']?\s*:\s*["']([^"']*)["']/g)) {
        assign(`${map}.${key}`, { text, stated: file.at(stated.line + at) });
      }
    }
  }
  const declarations = file
    .matches(DECLARATION)
    .map(({ groups: [configuration = '', text = ''], stated }) => ({ configuration, text, stated }));
  return { assigned, declarations };
}

function bareProperty(name: string): string {
  return name === 'rootProject.name' ? name : name.replace(/^((rootProject|project|ext|extra)\.)+/, '');
}

function parseProperties(file: ManifestText): Map<string, StatedValue> {
  const lines = file.matches(/^[ \t]*([\w.-]+)[ \t]*[=:](.*)/gm);
  return new Map(lines.map(({ groups: [name = '', text = ''], stated }) => [name, { text: text.trim(), stated }]));
}

/** A module sees its own properties, and then those of the folders above it. */
function propertyExpander(files: ManifestFiles, manifest: string): (value: StatedValue) => StatedValue {
  const layers = foldersAbove(manifest).flatMap((folder) => [
    ...[...SCRIPTS, ...SETTINGS].map((name) => files.parse(posix.join(folder, name), parseScript)?.assigned),
    files.parse(posix.join(folder, 'gradle.properties'), parseProperties),
  ]);
  const lookUp = (name: string) => layers.find((layer) => layer?.has(name))?.get(name);
  return (value) => expandProperties(value, PROPERTY, (name) => lookUp(bareProperty(name)));
}

function readNotations(files: ManifestFiles, manifest: string, text: string, stated: SourceLine): Notation[] {
  const notation = (name: string, version = ''): Notation => ({ name, version: { text: version, stated } });
  const project = /\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']:?([^"']+)|\bprojects\.([\w.]+)/.exec(text);
  if (project) return [notation(`:${project[1] ?? project[2]}`)];
  const field = (name: string): string | undefined => {
    const [, quoted, variable] = new RegExp(`\\b${name}\\s*[:=]\\s*(?:["']([^"']*)|([\\w.]+))`).exec(text) ?? [];
    return quoted ?? (variable && `$${variable}`);
  };
  if (/^(group|name)\s*[:=]/.test(text)) return [notation(`${field('group')}:${field('name')}`, field('version'))];
  const coordinates = /["']([\w.${}-]+:[\w.${}-]+)(?::((?:\$\{[^}]*\}|[^"':@])*))?[^"']*["'](?:\s*\+\s*([\w.]+))?/g;
  const strings = text.split('\n').flatMap((line, at) =>
    [...line.matchAll(coordinates)].map(([, name, version = '', added]) => ({
      name,
      version: { text: version + (added ? `$${added}` : ''), stated: { ...stated, line: stated.line + at } },
    })),
  );
  if (strings.length > 0) return strings;
  const [, catalogName, accessor] = /^(?:\w+\s*\(\s*)?(\w+)\.([\w.]+)/.exec(text) ?? [];
  if (!accessor) return [];
  const catalog = files.parse(files.nearest(manifest, `gradle/${catalogName}.versions.toml`), parseCatalog);
  // One that cannot be found is still shown, so that the list does not pass for complete.
  return catalog?.get(accessor.replace(/\.get$/, '')) ?? [notation(`${catalogName}.${accessor}`)];
}

/** The libraries and the bundles, by the names that scripts reach them with. */
function parseCatalog(file: ManifestText): Map<string, Notation[]> {
  const { versions, libraries, bundles } = parseToml(file);
  const lineOfKey = tomlKeyFinder(file);
  const accessor = (alias: string): string => alias.replace(/[-_]/g, '.');
  const versionText = (version: unknown): string | undefined => {
    const { strictly, require, prefer } = asTable(version);
    return asText(version) ?? asText(strictly ?? require ?? prefer);
  };
  const catalog = new Map<string, Notation[]>();
  for (const [alias, library] of entriesIn(libraries)) {
    const { module, group, name, version } = asTable(library);
    const [groupId, artifactId, inline = ''] = (
      asText(library) ??
      asText(module) ??
      `${asText(group)}:${asText(name)}`
    ).split(':');
    const ref = asText(asTable(version).ref);
    const stated = ref ? lineOfKey('versions', ref) : lineOfKey('libraries', alias);
    const text = ref ? (versionText(asTable(versions)[ref]) ?? `$${ref}`) : (versionText(version) ?? inline);
    catalog.set(accessor(alias), [{ name: `${groupId}:${artifactId}`, version: { text, stated } }]);
  }
  for (const [alias, members] of entriesIn(bundles)) {
    catalog.set(
      `bundles.${accessor(alias)}`,
      asList(members).flatMap((member) => catalog.get(accessor(asText(member) ?? '')) ?? []),
    );
  }
  return catalog;
}

function parseLockfile(file: ManifestText): Dependency[] {
  return file
    .matches(/^([\w.-]+:[\w.-]+):([^=\n]+)=/gm)
    .map(({ groups: [name = '', version = ''], stated }) => ({ name, pin: release(version), isDirect: false, stated }));
}
