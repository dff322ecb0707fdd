/** Maven: pom.xml, with its properties, and the parents and BOMs that are in the index at the version that it names. */
import {
  beside,
  type Ecosystem,
  MalformedManifest,
  type ManifestFiles,
  type ManifestText,
  type PublishedLookup,
} from '../manifest-files.ts';
import {
  elementsAt,
  expandProperties,
  parseXmlManifest,
  type StatedValue,
  textAt,
  type XmlNode,
} from '../manifest-syntax.ts';
import { type Dependency, type Pin, release, unresolved } from '../model.ts';

const MANIFEST = /(^|\/)pom\.xml$/;
const PROPERTY = /\$\{([^${}]+)\}/;
/** It ends parents and BOMs that go round in a circle. */
const MAX_LEVELS = 30;

export const maven: Ecosystem = {
  findPackages(files) {
    const poms = new PomResolver(() => undefined);
    return files.parseAll(MANIFEST, parsePom).map(([manifest, xml]) => {
      const pom = poms.inherit({ files, manifest, xml });
      return { registry: 'maven', name: pom.name, version: pom.version, manifest };
    });
  },
  readModules(files, findPublished) {
    const poms = new PomResolver(findPublished);
    return files.parseAll(MANIFEST, parsePom).map(([manifest, xml]) => ({
      registry: 'maven',
      manifest,
      dependencies: poms.dependencies({ files, manifest, xml }),
    }));
  },
};

function parsePom(file: ManifestText): XmlNode {
  const xml = parseXmlManifest(file);
  if (xml.name !== 'project') throw new MalformedManifest('its root element is not <project>');
  return xml;
}

/** The properties that `.mvn/maven.config` gives on every command line. */
function parseCommandLine(file: ManifestText): [string, StatedValue][] {
  return file
    .matches(/(?<!\S)-D([\w.-]+)=(\S+)/g)
    .map(({ groups: [name = '', text = ''], stated }) => [name, { text, stated }]);
}

interface Pom {
  files: ManifestFiles;
  manifest: string;
  xml: XmlNode;
}

/** A POM with what it inherits. */
interface EffectivePom {
  name: string;
  version: string;
  /** The `<project>` and `<profile>` elements that are in force, the one that wins first. */
  layers: XmlNode[];
  /** The nearest parent that is not in the index. */
  missingParent?: string;
  hasParentInTree: boolean;
  expand(value: StatedValue): StatedValue;
}

type StatedPin = Pick<Dependency, 'pin' | 'stated' | 'scope'>;

/** The versions that `<dependencyManagement>` gives. */
interface ManagedVersions {
  /** By `group:artifact:type:classifier`. */
  entries: Map<string, StatedPin>;
  /** The first parent or BOM that is not in the index, and might give more. */
  lacks?: string;
}

/** A range, a changing version such as Gradle's `1.+`, and a property that has no value are all unresolved. */
export function mavenPin(written: string, lacks?: string): Pin {
  const version = /^\[(\d[^,]*)\]$/.exec(written)?.[1] ?? written;
  const isFixed = /^\w[\w.+-]*$/.test(version) && !/^(LATEST|RELEASE|latest\..*)$|\+$/.test(version);
  return isFixed ? release(version) : unresolved(written, /^$|\$/.test(written) ? lacks : undefined);
}

export class PomResolver {
  private readonly boms = new Map<string, ManagedVersions>();

  constructor(private readonly findPublished: PublishedLookup) {}

  dependencies(pom: Pom): Dependency[] {
    const effective = this.inherit(pom);
    const managed = this.manage(effective);
    const found = new Map(this.readBases(pom, effective).map((base) => [base.name, base]));
    for (const { key, name, version, scope, stated } of readEntries(effective, 'dependencies')) {
      const entry = managed.entries.get(key);
      const versioned = version
        ? { pin: mavenPin(version.text, effective.missingParent), stated: version.stated }
        : (entry ?? { pin: unresolved('', managed.lacks), stated });
      const word = scope ?? entry?.scope;
      found.set(key, { name, ...versioned, scope: word === 'compile' ? undefined : word, isDirect: true });
    }
    return [...found.values()];
  }

  /** The parent and the BOMs that a POM itself names. They are often all that it says of another project's version. */
  private readBases({ xml }: Pom, effective: EffectivePom): Dependency[] {
    const parents = effective.hasParentInTree
      ? []
      : elementsAt(xml, 'parent').map((parent): Dependency => {
          const { name, version } = coordinates(parent);
          const { stated } = elementsAt(parent, 'version').at(0) ?? parent;
          return { name, pin: mavenPin(version), scope: 'parent', isDirect: true, stated };
        });
    const boms = readEntries({ ...effective, layers: [xml] }, 'dependencyManagement', 'dependencies')
      .filter(({ scope }) => scope === 'import')
      .map(({ name, version, scope, stated }): Dependency => {
        const pin = mavenPin(version?.text ?? '', effective.missingParent);
        return { name, pin, scope, isDirect: true, stated: version?.stated ?? stated };
      });
    return [...parents, ...boms];
  }

  /** What a BOM manages. */
  readBom(name: string, version: string): ManagedVersions {
    const id = `${name}:${version}`;
    const known = this.boms.get(id);
    if (known) return known;
    // A BOM that imports itself finds this entry.
    const missing = { entries: new Map(), lacks: id };
    this.boms.set(id, missing);
    const pom = this.published(name, version);
    const managed = pom ? this.manage(this.inherit(pom)) : missing;
    this.boms.set(id, managed);
    return managed;
  }

  inherit(pom: Pom): EffectivePom {
    const chain = [pom];
    let missingParent: string | undefined;
    for (let child = pom; !missingParent && textAt(child.xml, 'parent') !== undefined; ) {
      const { name, version } = coordinates(elementsAt(child.xml, 'parent')[0]);
      const parent = chain.length < MAX_LEVELS ? this.findParent(child, name, version) : undefined;
      if (parent) chain.push(parent);
      else missingParent = `${name}:${version}`;
      child = parent ?? child;
    }
    const layers = chain.flatMap(({ xml }) => [...defaultProfiles(xml).reverse(), xml]);
    const properties = readProperties(chain);
    const expand: EffectivePom['expand'] = (value) => expandProperties(value, PROPERTY, (name) => properties.get(name));
    const { name, version } = coordinates(pom.xml);
    const [expandedName, expandedVersion] = [name, version].map(
      (text) => expand({ text, stated: pom.xml.stated }).text,
    );
    const hasParentInTree = chain.at(1)?.files === pom.files;
    return { name: expandedName, version: expandedVersion, layers, missingParent, hasParentInTree, expand };
  }

  /** As in Maven, the file at `relativePath` counts only if it is the very parent that was asked for. */
  private findParent({ files, manifest, xml }: Pom, name: string, version: string): Pom | undefined {
    const relativePath = textAt(xml, 'parent', 'relativePath') ?? '..';
    const path = beside(manifest, relativePath.endsWith('.xml') ? relativePath : `${relativePath}/pom.xml`);
    const near = relativePath !== '' && MANIFEST.test(path) ? files.parse(path, parsePom) : undefined;
    if (near && coordinates(near).name === name) {
      const pom = { files, manifest: path, xml: near };
      const properties = readProperties([pom]);
      const written = { text: coordinates(near).version, stated: near.stated };
      const expanded = expandProperties(written, PROPERTY, (property) => properties.get(property));
      if (written.text === version || expanded.text === version) return pom;
    }
    return this.published(name, version);
  }

  private published(name: string, version: string): Pom | undefined {
    const found = this.findPublished(name, version);
    const xml = found && MANIFEST.test(found.manifest) ? found.files.parse(found.manifest, parsePom) : undefined;
    return found && xml && { ...found, xml };
  }

  /** A POM's own entries and its parents' come before those of any BOM, and an earlier BOM's before a later one's. */
  private manage(pom: EffectivePom): ManagedVersions {
    const all = readEntries(pom, 'dependencyManagement', 'dependencies');
    const entries: ManagedVersions['entries'] = new Map();
    let lacks = pom.missingParent;
    for (const { key, version, scope } of all) {
      if (version && scope !== 'import')
        entries.set(key, { pin: mavenPin(version.text, lacks), stated: version.stated, scope });
    }
    for (const { name, version } of all.filter(({ scope }) => scope === 'import')) {
      const bom = this.readBom(name, version?.text ?? '');
      for (const [key, entry] of bom.entries) {
        if (entries.has(key)) continue;
        // What is missing comes first, and so may give another version.
        const { pin } = entry;
        entries.set(key, lacks && pin.kind === 'release' ? { ...entry, pin: unresolved(pin.version, lacks) } : entry);
      }
      lacks ??= bom.lacks;
    }
    return { entries, lacks };
  }
}

/** As they are written. A project takes the group and the version that it lacks from its `<parent>`. */
function coordinates(node: XmlNode): { name: string; version: string } {
  const field = (name: string): string => textAt(node, name) ?? textAt(node, 'parent', name) ?? '';
  return { name: `${field('groupId')}:${field('artifactId')}`, version: field('version') };
}

function defaultProfiles(xml: XmlNode): XmlNode[] {
  return elementsAt(xml, 'profiles', 'profile').filter(
    (profile) => textAt(profile, 'activation', 'activeByDefault') === 'true',
  );
}

/** The profiles that a JDK, a system or a file switches on, or the lack of a property. */
function automaticProfiles(xml: XmlNode): XmlNode[] {
  return elementsAt(xml, 'profiles', 'profile').filter(
    (profile) =>
      ['jdk', 'os', 'file'].some((condition) => textAt(profile, 'activation', condition) !== undefined) ||
      ['name', 'value'].some((field) => textAt(profile, 'activation', 'property', field)?.startsWith('!')),
  );
}

/** `chain` is a POM and its parents. A property whose value depends on the machine is left out. */
function readProperties(chain: readonly Pom[]): Map<string, StatedValue> {
  const properties = new Map<string, StatedValue>();
  const definedIn = (layers: XmlNode[]): XmlNode[] =>
    layers.flatMap((layer) => elementsAt(layer, 'properties')).flatMap(({ children }) => children);
  for (const { xml } of chain.toReversed()) {
    for (const property of definedIn([xml, ...defaultProfiles(xml)])) properties.set(property.name, property);
    for (const { name, text } of definedIn(automaticProfiles(xml))) {
      if (properties.get(name)?.text !== text) properties.delete(name);
    }
  }
  const [{ files, manifest, xml }] = chain;
  const commandLine = files.parse(files.nearest(manifest, '.mvn/maven.config'), parseCommandLine) ?? [];
  for (const [name, value] of commandLine) properties.set(name, value);
  for (const field of ['groupId', 'artifactId', 'version']) {
    const [inherited] = elementsAt(xml, 'parent', field);
    const [own = inherited] = elementsAt(xml, field);
    for (const prefix of ['project.', 'pom.']) {
      if (own) properties.set(prefix + field, own);
      if (inherited) properties.set(`${prefix}parent.${field}`, inherited);
    }
  }
  return properties;
}

/** The `<dependency>` elements under a path. Of those with one key, the nearest layer's wins, and there the last. */
function readEntries({ layers, expand }: EffectivePom, ...path: string[]) {
  const read = (node: XmlNode) => {
    const field = (name: string): StatedValue | undefined => elementsAt(node, name).map(expand).at(0);
    const name = `${field('groupId')?.text ?? ''}:${field('artifactId')?.text ?? ''}`;
    const key = `${name}:${field('type')?.text ?? 'jar'}:${field('classifier')?.text ?? ''}`;
    return { key, name, version: field('version'), scope: field('scope')?.text, stated: node.stated };
  };
  const entries = new Map<string, ReturnType<typeof read>>();
  for (const layer of layers) {
    const own = elementsAt(layer, ...path, 'dependency').map(read);
    for (const entry of own.filter(({ key }) => !entries.has(key))) entries.set(entry.key, entry);
  }
  return [...entries.values()];
}
