/** Finds a Python package in a project's virtual environment, and lists the files that were installed for it. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { valueAt } from '../../json.ts';
import {
  asVersion,
  followLinks,
  isUnlinked,
  type NamedPackage,
  type PackageCandidate,
  type PackagePlaces,
  readJsonMetadata,
  readMetadata,
} from './package-places.ts';

const USUAL_NAMES = ['venv', '.venv'];
/** Of the installer's own notes, the others have only hashes, and the URLs and folders that a package came from. */
const NOT_SOURCE = /\.dist-info\/(RECORD|INSTALLER|REQUESTED|[^/]*\.json)$|(^|\/)__pycache__\/|\.pth$/;

const normalized = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '_');

export function* findInEnvironments(wanted: NamedPackage, places: PackagePlaces): Generator<PackageCandidate> {
  for (const above of places.foldersFrom(wanted)) {
    for (const folder of places.once(`site-packages ${above}`, () => findSitePackages(above, places))) {
      for (const notes of places.subfolders(folder)) {
        const [, name, version] = /^(.+)-([^-]+)\.dist-info$/.exec(notes) ?? [];
        if (name === undefined || normalized(name) !== normalized(wanted.name)) continue;
        const origin = valueAt(readJsonMetadata(folder, `${notes}/direct_url.json`), 'dir_info');
        const contents = { kind: 'record', folder, list: `${notes}/RECORD` } as const;
        yield valueAt(origin, 'editable') === true
          ? { kind: 'linked' }
          : { kind: 'copy', version: asVersion(version), place: 'virtual environment', contents };
      }
    }
  }
}

/** The paths in a package's RECORD, which is CSV. They are as untrusted as any other: scripts start with `..`. */
export function readRecord(folder: string, list: string): string[] {
  const rows = readMetadata(folder, list).matchAll(/^(?:"((?:[^"\n]|"")*)"|([^,\n]*)),/gm);
  const paths = Array.from(rows, ([, quoted, plain]) => plain ?? quoted.replaceAll('""', '"'));
  return [...new Set(paths)].filter((path) => !NOT_SOURCE.test(path));
}

function findSitePackages(module: string, places: PackagePlaces): string[] {
  const names = places.subfolders(module).toSorted((a, b) => USUAL_NAMES.indexOf(b) - USUAL_NAMES.indexOf(a));
  return [...names.map((name) => join(module, name)), ...findPoetryEnvironments(module, places)]
    .filter((environment) => isUnlinked(join(environment, 'pyvenv.cfg')))
    .flatMap((environment) => [
      join(environment, 'Lib'),
      ...places.subfolders(join(environment, 'lib')).map((python) => join(environment, 'lib', python)),
    ])
    .map((library) => join(library, 'site-packages'));
}

/** Poetry keeps a project's environments in its cache, named with a hash of the project's folder. */
function findPoetryEnvironments(module: string, places: PackagePlaces): string[] {
  const cache = process.env.POETRY_CACHE_DIR || envPaths('pypoetry', { suffix: '' }).cache;
  const folder = followLinks(join(cache, 'virtualenvs'));
  if (folder === undefined) return [];
  const path = process.platform === 'win32' ? module.toLowerCase() : module;
  const hash = createHash('sha256').update(path).digest('base64url').slice(0, 8);
  return places.subfolders(folder).flatMap((name) => (name.includes(`-${hash}-py`) ? join(folder, name) : []));
}
