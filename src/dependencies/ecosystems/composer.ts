/** Composer: composer.json and composer.lock. */
import { beside, type Ecosystem, type ManifestText } from '../manifest-files.ts';
import { asList, asTable, asText, entriesIn, parseJson } from '../manifest-syntax.ts';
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

const MANIFEST = /(^|\/)composer\.json$/;
const SCOPES = { require: undefined, 'require-dev': 'dev' };

export const composer: Ecosystem = {
  findPackages: (files) => declaredPackages('composer', files.parseAll(MANIFEST, parseComposerJson)),
  readModules: (files) =>
    files.parseAll(MANIFEST, parseComposerJson).map(([manifest, { required }]) => {
      const lock = files.parse(beside(manifest, 'composer.lock'), parseComposerLock);
      const direct = required.map((each) => ({ ...each, ...lock?.get(each.name.toLowerCase()), isDirect: true }));
      return { registry: 'composer', manifest, dependencies: withIndirect(direct, lock?.values() ?? []) };
    }),
};

function parseComposerJson(file: ManifestText) {
  const json = parseJson(file);
  const required = Object.entries(SCOPES).flatMap(([section, scope]) => {
    const find = file.finder(`"${section}"`);
    // A name with no vendor is PHP itself, or an extension.
    return entriesIn(json[section])
      .filter(([name]) => name.includes('/'))
      .map(
        ([name, range]): Dependency => ({
          name,
          pin: pinFor(asText(range) ?? ''),
          scope,
          isDirect: true,
          stated: find(`"${name}"`),
        }),
      );
  });
  return { name: asText(json.name), version: asText(json.version), required };
}

function pinFor(range: string): Pin {
  const version = /^=?=?(v?\d+(\.\d+)+(-(?!dev)[\w.]+)?)$/.exec(range)?.[1];
  return version ? release(version) : gitPin(range.split('#').at(1), range);
}

function parseComposerLock(file: ManifestText): Map<string, Dependency> {
  const json = parseJson(file);
  const find = file.finder();
  return new Map(
    [...asList(json.packages), ...asList(json['packages-dev'])].map(asTable).map((entry) => {
      const [name = '', version = ''] = [entry.name, entry.version].map(asText);
      const [source, dist] = [entry.source, entry.dist].map(asTable);
      const isBranch = /^dev-|-dev$/.test(version);
      const published = isBranch
        ? gitPin(asText(source.reference ?? dist.reference), version)
        : version
          ? release(version)
          : unresolved('');
      const pin = dist.type === 'path' ? local(asText(dist.url) ?? '') : published;
      return [name.toLowerCase(), { name, pin, isDirect: false, stated: find(`"name": "${name}"`) }];
    }),
  );
}
