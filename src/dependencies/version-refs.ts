/** Finds the tag or the commit that a package's version is, among a repository's refs. */
import { folderOf } from '../text/paths.ts';
import { type DeclaredPackage, isCommitId, type Pin } from './model.ts';

export interface NamedRef {
  /** A tag or a branch, without `refs/tags/`. */
  name: string;
  commit?: string;
}

export type RefMatch =
  /** `isShared`: the tag has no package's name, and the package is in a folder, so the tag may be another one's. */
  | { kind: 'ref'; name: string; isShared: boolean }
  /** The version names a commit that none of the refs is at. */
  | { kind: 'commit'; id: string }
  | { kind: 'none'; nearest: string[] };

type FixedPin = Extract<Pin, { kind: 'release' | 'git' }>;

const MAX_NEAREST = 4;
const PSEUDO_VERSION = /[-.]\d{14}-([0-9a-f]{12})(\+incompatible)?$/;

export function findRef(declared: DeclaredPackage, pin: FixedPin, refs: readonly NamedRef[]): RefMatch {
  const named = (name: string): NamedRef | undefined => refs.find((ref) => ref.name === name);
  if (pin.kind === 'git' && named(pin.ref)) return { kind: 'ref', name: pin.ref, isShared: false };
  const id = pinnedCommit(declared, pin);
  if (id) {
    const ref = refs.find(({ commit }) => commit?.startsWith(id));
    return ref ? { kind: 'ref', name: ref.name, isShared: false } : { kind: 'commit', id };
  }
  const version = pin.kind === 'git' ? pin.ref : pin.version.replace(/^v(?=\d)|\+incompatible$/g, '');
  const { own, bare } = tagPrefixes(declared);
  const isUsed = (prefix: string): boolean => refs.some(({ name }) => versionAfter(prefix, name) !== undefined);
  const isInFolder = folderOf(declared.manifest) !== '';
  // Where a package in a folder has tags of its own, the bare ones are another package's.
  const prefixes = isInFolder && own.some(isUsed) ? own : [...bare, ...own];
  for (const prefix of pin.kind === 'release' ? prefixes : []) {
    if (named(prefix + version))
      return { kind: 'ref', name: prefix + version, isShared: isInFolder && bare.includes(prefix) };
  }

  return { kind: 'none', nearest: nearestTags(version.replace(/^\D*/, ''), prefixes, refs) };
}

function pinnedCommit({ registry }: DeclaredPackage, pin: FixedPin): string | undefined {
  if (pin.kind === 'git') return isCommitId(pin.ref) ? pin.ref.toLowerCase() : undefined;
  return registry === 'go' ? PSEUDO_VERSION.exec(pin.version)?.[1] : undefined;
}

/** What may stand before the version in a tag: with the package's name, and without. */
function tagPrefixes({ registry, name, manifest }: DeclaredPackage): { own: string[]; bare: string[] } {
  if (registry === 'go') {
    // Go has one spelling: the module's folder, less a folder for its major version, and then `v`.
    const major = /\/(v\d+)$/.exec(name)?.[1];
    const steps = manifest.split('/').slice(0, -1);
    return { own: [[...(steps.at(-1) === major ? steps.slice(0, -1) : steps), 'v'].join('/')], bare: [] };
  }
  const names = new Set([name, name.replace(/^.*[/:]/, '')].filter((each) => !each.includes(':')));
  return {
    own: [...names].flatMap((each) =>
      ['@', '@v', '-', '-v', '/', '/v', '_v', '=='].map((separator) => each + separator),
    ),
    bare: ['v', '', 'V', 'release-', 'release/v', 'releases/v', 'rel/', 'rel/v', 'version-', 'parent-'],
  };
}

function versionAfter(prefix: string, tag: string): string | undefined {
  return tag.startsWith(prefix) && /\d/.test(tag.charAt(prefix.length)) ? tag.slice(prefix.length) : undefined;
}

/** The package's tags on both sides of a version, in order. */
function nearestTags(version: string, prefixes: readonly string[], refs: readonly NamedRef[]): string[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const tags = refs
    .flatMap(({ name }) =>
      prefixes.flatMap((prefix) => versionAfter(prefix, name) ?? []).map((tagged) => ({ name, tagged })),
    )
    .sort((a, b) => compare(a.tagged, b.tagged));
  const earlier = tags.filter(({ tagged }) => compare(tagged, version) < 0).length;
  const start = Math.max(0, Math.min(earlier - MAX_NEAREST / 2, tags.length - MAX_NEAREST));
  return tags.slice(start, start + MAX_NEAREST).map(({ name }) => name);
}
