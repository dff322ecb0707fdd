/** The words for dependencies: their list, the overview's line, and their remarks and refusals. */

import { groupBy } from '../../collections.ts';
import type { PackageUse } from '../../dependencies/dependency-graph.ts';
import type { BrokenManifest } from '../../dependencies/manifest-files.ts';
import type { Pin } from '../../dependencies/model.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted, listWithin, someOf } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type {
  DependencyList,
  DependencyRefusal,
  DependencyRemark,
  LinkedUse,
  RelatedProjects,
} from '../reply/dependency-reply.ts';
import { leadingWithin } from './labels.ts';

const BYTES = { name: 160, version: 100, list: 300, pinned: 240, depends: 400 };

const RELATED_SHOWN = 8;
const SHORT_ID_CHARS = 12;

export function dependencyLines({ uses, dependents }: DependencyList): string[] {
  const modules = groupBy(uses, ({ use }) => `${use.tree.name}/${use.manifest}  ${use.registry}`);
  // Within a module, the indexed projects come first.
  const own = [...modules].flatMap(([heading, entries]) => [
    heading,
    ...entries
      .toSorted((a, b) => Math.sign(b.links.length) - Math.sign(a.links.length))
      .map(({ use, links }) => `  ${[useWords(use), statedWords(use), ...links.map(linkWords)].join('  ')}`),
  ]);
  const users = new Set(
    dependents.map(
      (link) => `  ${link.use.tree.name}: ${useWords(link.use)}  ${statedWords(link.use)}  ${linkWords(link)}`,
    ),
  );
  return [...own, ...(users.size > 0 ? ['Used by:', ...users] : [])].map(printableLine);
}

export function relatedLines({ used, users }: RelatedProjects): string[] {
  const parts = [
    used.length > 0 && `Uses: ${someOf(used, RELATED_SHOWN)}.`,
    users.length > 0 && `Used by: ${someOf(users, RELATED_SHOWN)}.`,
  ].filter(Boolean);
  return parts.length > 0 ? [`${parts.join(' ')} For the versions, read section :dependencies.`] : [];
}

function useWords({ name, alias, pin, scope, isDirect }: PackageUse): string {
  const notes = [alias && `as ${alias}`, scope, !isDirect && 'indirect', pin.kind !== 'release' && pin.kind]
    .filter(Boolean)
    .join(', ');
  return [clipEnd(name, BYTES.name), pinText(pin), notes && `(${clipEnd(notes, BYTES.list)})`]
    .filter(Boolean)
    .join(' ');
}

export function pinText(pin: Pin): string {
  const text = pin.kind === 'release' ? pin.version : pin.kind === 'git' ? shortRef(pin.ref) : pin.written;
  return clipEnd(text, BYTES.version);
}

/** A commit's id is shortened, and any other ref kept. */
export function shortRef(ref: string): string {
  return /^[0-9a-f]{40,}$/.test(ref) ? ref.slice(0, SHORT_ID_CHARS) : ref;
}

function statedWords({ stated }: PackageUse): string {
  return `${stated.path}:${stated.line}`;
}

function linkWords({ path, ref, provider }: LinkedUse): string {
  return `→ ${path ?? `${provider.project.name} (${ref.kind === 'unpinned' ? 'version unknown' : 'not served at that version'})`}`;
}

function pinnedWords({ use }: LinkedUse): string {
  return `${use.tree.name} has ${useWords(use)}, at ${statedWords(use)}`;
}

function brokenWords(manifests: readonly BrokenManifest[], bytes: number): string {
  const entries = manifests.map(({ path, reason }) => `${path} (${reason})`);
  return listWithin(entries, bytes, counted(entries.length, 'manifest'));
}

export function dependencyRemarkWords(remark: DependencyRemark, listBytes: number): string {
  switch (remark.kind) {
    case 'depends':
      return `depends: ${dependsWords(remark.query, remark.uses, BYTES.depends)}`;
    case 'pinned':
      return `pinned: ${clipEnd(pinnedWords(remark.link), BYTES.pinned)}`;
    case 'broken manifests':
      return `incomplete: could not read ${brokenWords(remark.manifests, listBytes)}`;
    case 'poms missing':
      return `Some versions are unresolved because the index lacks ${listWithin(remark.poms, listBytes, counted(remark.poms.length, 'POM'))}.`;
    case 'samples left out':
      return `Left out, as examples or fixtures: ${listWithin(remark.manifests, listBytes / 2, counted(remark.manifests.length, 'manifest'))}. Give one as the path.`;
    case 'users at the end':
      return `The list ends with its users: ${listWithin(remark.users, listBytes, counted(remark.users.length, 'project'))}`;
    case 'tags unread':
      return `incomplete: git did not answer for ${listWithin(remark.projects, listBytes, 'some projects')}, so only stored versions count`;
    case 'no dependencies':
      return 'No served manifest there names a dependency.';
    case 'manifests unread':
      return "incomplete: stopped reading the other projects' manifests at the time limit; ask again for the rest";
  }
}

/** A package's name is given only where it is not the query: once at the end or, if there are several, each time. */
function dependsWords(query: string, uses: readonly PackageUse[], bytes: number): string {
  const projects = new Map<string, Set<string>>();
  const names = [...new Set(uses.map(({ name }) => clipEnd(name, BYTES.name)))];
  const directFirst = uses.toSorted((a, b) => Number(b.isDirect) - Number(a.isDirect));
  for (const { tree, name, pin, isDirect } of directFirst) {
    const key = names.length === 1 ? tree.name : `${tree.name} ${clipEnd(name, BYTES.name)}`;
    const versions = projects.get(key) ?? new Set();
    const version = [pinText(pin), pin.kind !== 'release' && `(${pin.kind})`].filter(Boolean).join(' ');
    if (!versions.has(version)) versions.add(isDirect ? version : `${version} (indirect)`);
    projects.set(key, versions);
  }
  const entries = [...projects].map(([key, versions]) => `${key} ${[...versions].join(' and ')}`);
  const fitting = leadingWithin(entries, bytes, ', ');
  const list = fitting.length > 0 ? someOf(entries, fitting.length) : clipEnd(entries.join(', '), bytes);
  return names.length === 1 && names[0] !== query ? `${list}; on ${names[0]}` : list;
}

export function dependencyRefusalWords(refusal: DependencyRefusal): string {
  switch (refusal.kind) {
    case 'not a dependency': {
      const { user, project, broken } = refusal;
      const unread = broken.length > 0 ? ` Could not read ${brokenWords(broken, BYTES.list)}.` : '';
      return `No served manifest of ${user} names a package that ${project} is.${unread} Read ${user} with section :dependencies for those that it has.`;
    }
    case 'several pins': {
      const [{ use, provider }] = refusal.links;
      const entries = refusal.links.map((link) => `${useWords(link.use)} in ${link.use.manifest} ${linkWords(link)}`);
      return `${use.tree.name} has ${provider.project.name} at several versions, so name one: ${someOf(entries, 4)}`;
    }
    case 'pin not served':
      return printableLine(`${pinnedWords(refusal.link)}. ${notServedWords(refusal)}`);
    case 'pin timed out':
      return "Reading the projects' manifests hit the time limit. Ask again, and it goes on where it stopped.";
  }
}

function notServedWords({
  link: { ref, provider },
  advice,
}: Extract<DependencyRefusal, { kind: 'pin not served' }>): string {
  const { project } = provider;
  const { name } = project;
  if (ref.kind !== 'none' && ref.kind !== 'commit')
    return `That is no single version. Read ${name} as it is, or name a version after the @.`;
  const nearest = ref.kind === 'none' && ref.nearest.length > 0 ? ` The nearest are ${ref.nearest.join(', ')}.` : '';
  const cause =
    ref.kind === 'commit'
      ? `No served version of ${name} is at commit ${shortRef(ref.id)}.`
      : `No served tag of ${name} is that version.${nearest}`;
  if (project.commit === undefined) return cause;
  if (project.rules.history === 'all') return `${cause} Its repository may need "git fetch --tags".`;
  return `${cause} ${advice.toAddWholeHistory(project)}`;
}
