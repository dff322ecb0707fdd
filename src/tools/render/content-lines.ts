/** Words what `read_file` gives as a title and lines: listings, outlines, overviews, comparisons and commits. */
import { isPastTree } from '../../search/paths.ts';
import type { CommitSummary } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { isGitUrl } from '../../store/tree-facts.ts';
import { bytesOf, clipEnd } from '../../text/clip.ts';
import type { Lines } from '../../text/lines.ts';
import { counted, shortDate, someOf } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { ChangedFile, CommitsOnOneSide, OutlineEntry, ProjectFacts, ReadContent } from '../reply/reply.ts';
import { wordChangeContent } from './change-words.ts';
import { dependencyLines } from './dependency-words.ts';
import { installedLines } from './installed-words.ts';
import { spanText, trailTitle, withTitle } from './labels.ts';
import { MANUAL_LINES } from './manual.ts';
import { overviewLines } from './overview-words.ts';
import { routeLine } from './route-words.ts';
import { stateWords } from './source-words.ts';
import { unifiedDiff } from './unified-diff.ts';

export const OUTLINE_LABEL_BYTES = 240;
const VERSIONS_SHOWN = 20;
/** For each file of a comparison. */
const DEFINITIONS_SHOWN = 20;
const AGE_UNITS = [
  { name: 'day', ms: 86_400_000 },
  { name: 'hour', ms: 3_600_000 },
  { name: 'minute', ms: 60_000 },
];

export function wordContent(content: ReadContent): { title: string; lines: Lines } {
  switch (content.kind) {
    case 'file':
      return { title: trailTitle(content.trail), lines: content.lines };
    case 'outline':
      return { title: 'outline', lines: content.entries.map(outlineLine) };
    case 'folder': {
      const folders = content.folders.map(({ path, fileCount }) => `${path}  ${counted(fileCount, 'file')}`);
      return { title: '', lines: [...folders, ...content.files] };
    }
    case 'paths':
      return { title: '', lines: content.paths };
    case 'places':
      return {
        title: 'sections',
        lines: content.places.map((place) => withTitle(spanText(place), trailTitle(place.trail))),
      };
    case 'projects':
      return { title: 'projects', lines: content.projects.flatMap(projectLines) };
    case 'overview': {
      const { overview } = content;
      const facts = [describeProject(overview.project, stateWords(overview.state)), ...pastTreeLines(overview)];
      return { title: 'overview', lines: overviewLines(overview, facts) };
    }
    case 'comparison':
      return { title: 'changes', lines: comparisonLines(content.changes, content.commits) };
    case 'diff':
      return { title: 'diff', lines: unifiedDiff(content.file, content.diff) };
    case 'commits':
      return { title: 'commits', lines: content.commits.map(commitLine) };
    case 'dependencies':
      return { title: 'dependencies', lines: dependencyLines(content) };
    case 'patch':
    case 'line history':
      return wordChangeContent(content);
    case 'routes':
      return { title: 'routes', lines: content.routes.map(routeLine) };
    case 'installed':
      return { title: 'installed packages', lines: installedLines(content) };
    case 'manual':
      return { title: 'manual', lines: MANUAL_LINES };
  }
}

function outlineLine({ first, last, depth, label }: OutlineEntry): string {
  return `${first}-${last}${'  '.repeat(depth)}${clipEnd(label, OUTLINE_LABEL_BYTES)}`;
}

function projectLines(facts: ProjectFacts): string[] {
  const { project, state } = facts;
  const about = project.description ? `${printableLine(project.description)}; ` : '';
  return [
    `${project.name}  ${about}${describeProject(project, stateWords(state))}`,
    ...pastTreeLines(facts).map((line) => `  ${line}`),
  ];
}

/** How large and how fresh a project is, and at which revision. `state` is what a look at its checkout found. */
export function describeProject(project: Tree, state: string | undefined): string {
  const { files, ref, branch, behind, commit, builtAt, fetchedAt } = project;
  const revision = [
    ref !== undefined && !isPastTree(project) && `at ${ref}`,
    branch !== undefined && `on ${branch}`,
    behind && `${behind.commits} behind ${behind.of}`,
  ];
  const time = fetchedAt ?? builtAt;
  const facts = [
    counted(files.length, 'file'),
    project.japaneseDocs && 'docs in Japanese',
    printableLine(revision.filter(Boolean).join(', ')),
    commit && `commit ${commit.slice(0, 7)}`,
    `${fetchedAt ? 'fetched' : 'indexed'} ${shortDate(time)} (${ageWords(time)})`,
    state,
  ];
  return facts.filter(Boolean).join(', ');
}

function ageWords(iso: string): string {
  const age = Date.now() - Date.parse(iso);
  const unit = AGE_UNITS.find(({ ms }) => age >= ms);
  return unit ? `${counted(Math.floor(age / unit.ms), unit.name)} ago` : 'just now';
}

/** A line for a project's versions and one for its history, as far as it has them. */
function pastTreeLines({ project, pastTrees }: ProjectFacts): string[] {
  const lines = pastTrees
    .filter(({ kind }) => kind === 'history')
    .map(({ name, files }) => `History: ${name}, ${counted(files.length, 'commit')}`);
  const versions = pastTrees.filter(({ kind }) => kind === 'version').map(({ name }) => name);
  if (project.rules.history === 'all' && lines.length > 0)
    lines[0] += `, with patches; read any tag or commit as ${project.name}@REF/PATH; search ${project.name}@changes`;
  if (versions.length > 0) {
    const example = `${versions[1] ?? `${project.name}@`}..${versions[0].slice(project.name.length + 1)}`;
    lines.unshift(`Versions: ${someOf(versions, VERSIONS_SHOWN)}; compare as ${example}`);
  }
  if (project.rules.installed && !isGitUrl(project.root))
    lines.push(`Installed packages: read or search ${project.name}@deps/PACKAGE; ${project.name}@deps lists them`);
  return lines.map(printableLine);
}

function comparisonLines(changes: readonly ChangedFile[], commits: readonly CommitsOnOneSide[]): string[] {
  const added = changes.filter(({ before }) => !before).length;
  const removed = changes.filter(({ after }) => !after).length;
  return [
    `${added} added, ${removed} removed, ${changes.length - added - removed} changed`,
    ...changes.flatMap((change) => [changeLine(change), ...definitionLines(change)]),
    ...commits.flatMap(({ history, side, commits, mayHaveOlder }) => [
      `${counted(commits.length, 'commit')} of ${history} only in ${side}${mayHaveOlder ? ', as far back as it goes' : ''}:`,
      ...commits.map(commitLine),
    ]),
  ];
}

/** The changes that a page from `startLine` can show. The caller counts each one's lines before it takes the next. */
export function* changesOnPage(
  changes: readonly ChangedFile[],
  startLine: number,
  maxBytes: number,
): Generator<ChangedFile> {
  // Line 1 is the summary, so line 2 is the first change.
  let [line, room] = [2, maxBytes];
  for (const change of changes) {
    if (room <= 0) return;
    const under = definitionLines(change);
    if (line >= startLine) {
      yield change;
      room -= bytesOf([changeLine(change), ...under].join(''));
    }
    line += 1 + under.length;
  }
}

function definitionLines({ definitions = [] }: ChangedFile): string[] {
  const lines = definitions.slice(0, DEFINITIONS_SHOWN).map(({ owners, before, after }) => {
    const [old, now] = [before, after].map((signature) => signature && clipEnd(signature, OUTLINE_LABEL_BYTES));
    const owner = owners.length > 0 ? `${trailTitle(owners)}: ` : '';
    if (old && now) return `  ~ ${owner}${now}  (was ${old})`;
    return now ? `  + ${owner}${now}` : `  - ${owner}${old}`;
  });
  const more = definitions.length - lines.length;
  return more > 0 ? [...lines, `  and ${counted(more, 'more definition')}, in its diff`] : lines;
}

function changeLine({ path, before, after, lineCounts }: ChangedFile): string {
  const line = `${!before ? 'A' : !after ? 'D' : 'M'} ${path}`;
  if (!lineCounts) return line;
  return `${line}  +${lineCounts.added} -${lineCounts.removed}${lineCounts.isCoarse ? ' at most' : ''}`;
}

function commitLine({ id, date, subject }: CommitSummary): string {
  return `${id}  ${date}  ${subject}`;
}
