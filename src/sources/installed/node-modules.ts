/** Finds an npm package in `node_modules`, as npm, pnpm and Yarn lay that out. */
import { join } from 'node:path';
import { valueAt } from '../../json.ts';
import {
  asVersion,
  followLinks,
  isUnlinked,
  type NamedPackage,
  type PackageCandidate,
  type PackagePlaces,
  pathWithin,
  readJsonMetadata,
} from './package-places.ts';

/** The folders in which pnpm and Yarn keep the packages that their links lead to. */
const STORES = ['.pnpm', '.store'];
/** The whole of a package, from the top of a `node_modules`. A link to any other folder is not followed. */
const PACKAGE_FOLDER = /(^|\/node_modules\/)(@[^/]+\/)?[^/.@][^/]*$|^\.store\/[^/]+\/package$/;

/** First the copy that Node would load, and then those that are there for other packages. */
export function* findInNodeModules(wanted: NamedPackage, places: PackagePlaces): Generator<PackageCandidate> {
  const key = wanted.alias ?? wanted.name;
  const tops = places.foldersFrom(wanted).map((folder) => join(folder, 'node_modules'));
  function* inspect(path: string): Generator<PackageCandidate> {
    const folder = followLinks(path);
    if (folder === undefined) return;
    if (!tops.some((top) => PACKAGE_FOLDER.test(pathWithin(top, folder) ?? ''))) return yield { kind: 'linked' };
    const json = readJsonMetadata(folder, 'package.json');
    if (json === undefined) return;
    // The rules that apply were chosen by the name, so a folder that holds another package must not pass for it.
    if (valueAt(json, 'name') !== wanted.name) return yield { kind: 'another package' };
    const version = asVersion(valueAt(json, 'version'));
    yield { kind: 'copy', version, place: 'node_modules', contents: { kind: 'folder', folder, link: path } };
  }
  for (const top of tops) yield* inspect(join(top, key));
  for (const top of tops) yield* inspect(join(top, '.pnpm', 'node_modules', key));
  for (const top of tops) {
    const nested = places.once(`nested ${top}`, () => listNested(top, places));
    for (const path of new Set([key, wanted.name].flatMap((name) => nested.get(name) ?? []))) yield* inspect(path);
  }
}

/** The folders of all the packages at any depth, by their names. */
function listNested(top: string, places: PackagePlaces): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const add = (name: string, path: string): unknown => found.get(name)?.push(path) ?? found.set(name, [path]);
  const stored = STORES.flatMap((store) => places.subfolders(join(top, store)).map((name) => join(top, store, name)));
  for (const folder of stored.map((entry) => join(entry, 'package')).filter(isUnlinked)) {
    add(String(valueAt(readJsonMetadata(folder, 'package.json'), 'name')), folder);
  }
  const queue = [top, ...stored.map((entry) => join(entry, 'node_modules'))];
  for (const folder of queue) {
    const names = places
      .subfolders(folder)
      .flatMap((name) =>
        name.startsWith('@') ? places.subfolders(join(folder, name)).map((inner) => `${name}/${inner}`) : name,
      );
    for (const name of names) {
      add(name, join(folder, name));
      queue.push(join(folder, name, 'node_modules'));
    }
  }
  return found;
}
