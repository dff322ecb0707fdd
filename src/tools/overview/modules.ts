/** Divides a project's code among its modules, and tells the languages of some code. */

import { groupBy, tally } from '../../collections.ts';
import { isManifest } from '../../dependencies/manifest-paths.ts';
import { fileTypeOf } from '../../text/file-types.ts';
import { foldersAbove } from '../../text/paths.ts';

/** Besides a package manager's manifest, these make a folder something that is built by itself. */
const BUILD_FILE = /(^|\/)((Docker|Container)file|pubspec\.yaml|Package\.swift|build\.sbt|[^/]+\.cabal)$/;
/** Shares of the source files: one that is not worth naming, and one that is nearly all. */
const LEAST_SHARE = 0.1;
const TOP_SHARE = 0.75;
/** The formats whose names are not just theirs with a capital. */
const LANGUAGES: Record<string, string> = {
  javascript: 'JavaScript',
  csharp: 'C#',
  cpp: 'C++',
  php: 'PHP',
  sql: 'SQL',
  hcl: 'Terraform',
  cobol: 'COBOL',
  graphql: 'GraphQL',
  powershell: 'PowerShell',
  'visual-basic': 'Visual Basic',
};

/**
 * The source files of each folder below the top that is built by itself. A file belongs to the nearest one. Where the
 * top has nearly all the code, the folders are mostly fixtures and tools, so only the large ones count.
 */
export function findModules(paths: readonly string[]): Map<string, string[]> {
  const folders = new Set(
    paths.flatMap((path) => (isManifest(path) || BUILD_FILE.test(path) ? foldersAbove(path)[0] : [])),
  );
  const sources = paths.filter(languageOf);
  const modules = groupBy(sources, (path) => foldersAbove(path).find((above) => folders.has(above)) ?? '');
  const isOneProgram = (modules.get('')?.length ?? 0) > sources.length * TOP_SHARE;
  const least = isOneProgram ? sources.length * LEAST_SHARE : 0;
  return new Map([...modules].filter(([folder, files]) => folder !== '' && files.length > least));
}

/** The commonest first. */
export function findLanguages(paths: readonly string[]): string[] {
  const languages = paths.flatMap((path) => languageOf(path) ?? []);
  return tally(languages).flatMap(([name, count], at) =>
    at === 0 || count >= languages.length * LEAST_SHARE ? name : [],
  );
}

function languageOf(path: string): string | undefined {
  const { format, kind } = fileTypeOf(path);
  if (kind !== 'code' || format === 'other' || format.startsWith('maybe') || isManifest(path)) return undefined;
  if (/\.[cm]?tsx?$/.test(path)) return 'TypeScript';
  const name = /\.(svelte|groovy)$/.exec(path)?.[1] ?? format;
  return LANGUAGES[name] ?? name[0].toUpperCase() + name.slice(1);
}
