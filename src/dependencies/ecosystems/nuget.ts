/** NuGet: MSBuild projects with the files that they import, central versions, packages.config and packages.lock.json. */
import { posix } from 'node:path';
import { beside, type Ecosystem, type ManifestFiles, type ManifestText } from '../manifest-files.ts';
import {
  asTable,
  asText,
  elementsAt,
  entriesIn,
  expandProperties,
  parseJson,
  parseXmlManifest,
  type StatedValue,
  textAt,
  type XmlNode,
} from '../manifest-syntax.ts';
import { type Dependency, local, type Module, type Pin, release, unresolved, withIndirect } from '../model.ts';

const PROJECT = /\.(cs|fs|vb)proj$/;
const PACKAGES_CONFIG = /(^|\/)packages\.config$/;
const IMPORTABLE = /\.(props|targets)$/;
const PROPERTY = /\$\(([\w.-]+)\)/;

export const nuget: Ecosystem = {
  findPackages: (files) =>
    files.parseAll(PROJECT, parseXmlManifest).map(([manifest]) => {
      const { property } = evaluate(files, manifest);
      const name = property('PackageId') ?? property('AssemblyName') ?? posix.parse(manifest).name;
      const version = property('PackageVersion') ?? property('Version');
      return { registry: 'nuget', name, version, manifest, isPrivate: property('IsPackable') === 'false' };
    }),
  readModules: (files) => [
    ...files.parseAll(PROJECT, parseXmlManifest).map(([manifest]) => readProject(files, manifest)),
    ...files.parseAll(PACKAGES_CONFIG, parseXmlManifest).map(([manifest, xml]): Module => {
      const dependencies = elementsAt(xml, 'package').map(({ attributes: { id = '', version = '' }, stated }) => ({
        name: id,
        pin: pinFor(version),
        isDirect: true,
        stated,
      }));
      return { registry: 'nuget', manifest, dependencies };
    }),
  ],
};

/** Goes through a project and its imports in MSBuild's order. Conditions are not evaluated. */
function evaluate(files: ManifestFiles, manifest: string) {
  const properties = new Map<string, StatedValue | undefined>();
  const items: XmlNode[] = [];
  const visited = new Set<string>();
  const expand = (value: StatedValue) =>
    expandProperties(value, PROPERTY, (name) => properties.get(name.toLowerCase()));
  const define = (node: XmlNode, isConditional: boolean): void => {
    const name = node.name.toLowerCase();
    const condition = node.attributes.Condition?.replaceAll(' ', '').toLowerCase();
    const isDefault = condition === `'$(${name})'==''`;
    if (isDefault && properties.has(name)) return;
    const value = expand(node);
    const isUnsure = (isConditional || (condition && !isDefault)) && properties.get(name)?.text !== value.text;
    properties.set(name, isUnsure ? undefined : value);
  };
  const walk = (path: string, parent: XmlNode, isConditional: boolean): void => {
    for (const node of parent.children) {
      const isUnderCondition = isConditional || node.attributes.Condition !== undefined || node.name === 'Choose';
      if (node.name === 'PropertyGroup') for (const child of node.children) define(child, isUnderCondition);
      else if (node.name === 'ItemGroup') items.push(...node.children);
      else if (node.name === 'Import') visit(findImport(files, path, node.attributes.Project ?? ''));
      else if (node.name !== 'Target') walk(path, node, isUnderCondition);
    }
  };
  const visit = (path: string | undefined): void => {
    const xml = path === undefined || visited.has(path) ? undefined : files.parse(path, parseXmlManifest);
    if (path === undefined || !xml) return;
    visited.add(path);
    walk(path, xml, false);
  };
  const above = (name: string): string | undefined => files.nearest(manifest, `Directory.${name}`);
  for (const path of [above('Build.props'), above('Packages.props'), manifest, above('Build.targets')]) visit(path);
  const property = (name: string): string | undefined => {
    const text = properties.get(name.toLowerCase())?.text;
    return text?.includes('$') ? undefined : text;
  };
  return { items, expand, property };
}

function findImport(files: ManifestFiles, importer: string, project: string): string | undefined {
  const fromAbove = /GetPathOfFileAbove\('?([\w.]+)/.exec(project)?.[1];
  const path = fromAbove
    ? files.nearest(posix.dirname(importer), fromAbove)
    : beside(importer, project.replace('$(MSBuildThisFileDirectory)', ''));
  return path && IMPORTABLE.test(path) ? path : undefined;
}

function readProject(files: ManifestFiles, manifest: string): Module {
  const { items, expand } = evaluate(files, manifest);
  const locked = files.parse(beside(manifest, 'packages.lock.json'), parsePackagesLock) ?? [];
  const versionsIn = (nodes: XmlNode[], field: string): StatedValue[] =>
    nodes.flatMap((node) => {
      const text = node.attributes[field] ?? textAt(node, field);
      return text === undefined ? [] : [expand({ text, stated: node.stated })];
    });
  const direct = new Map<string, Dependency>();
  for (const { name: type, attributes, stated } of items) {
    const name = attributes.Include;
    if (!name) continue;
    if (type === 'ProjectReference') {
      const project = posix.parse(name.replaceAll('\\', '/')).name;
      direct.set(name, { name: project, pin: local(name), isDirect: true, stated });
    }
    if (type !== 'PackageReference' && type !== 'GlobalPackageReference') continue;
    const isThis = (other = ''): boolean => other.toLowerCase() === name.toLowerCase();
    const itemsFor = (wanted: string): XmlNode[] =>
      items.filter(({ name: each, attributes }) => each === wanted && isThis(attributes.Include ?? attributes.Update));
    const versions = [
      locked.filter((each) => isThis(each.name)),
      versionsIn(itemsFor(type), 'VersionOverride'),
      versionsIn(itemsFor(type), 'Version'),
      versionsIn(itemsFor('PackageVersion'), 'Version'),
    ].find(({ length }) => length > 0) ?? [{ text: '', stated }];
    // There may be a version for each target framework.
    const pin = pinFor([...new Set(versions.map(({ text }) => text))].join(' or '));
    direct.set(name.toLowerCase(), { name, pin, isDirect: true, stated: versions[0].stated });
  }
  const others = locked.map(({ name, text, stated }) => ({ name, pin: pinFor(text), isDirect: false, stated }));
  return { registry: 'nuget', manifest, dependencies: withIndirect([...direct.values()], others) };
}

/** A bare version is a minimum, and NuGet takes the lowest that fits. */
function pinFor(written: string): Pin {
  const version = /^\[?(\d[\w.+-]*)\]?$/.exec(written)?.[1];
  return version ? release(version) : unresolved(written);
}

function parsePackagesLock(file: ManifestText): (StatedValue & { name: string })[] {
  const find = file.finder();
  return entriesIn(parseJson(file).dependencies)
    .flatMap(([, packages]) => entriesIn(packages))
    .flatMap(([name, entry]) => {
      const [text, stated] = [asText(asTable(entry).resolved), find(`"${name}": {`)];
      return text ? [{ name, text, stated }] : [];
    });
}
