/** The lines in which `build` and `status` describe a tree: its rules, its size and what it skips. */

import { groupBy } from '../collections.ts';
import { DEFAULT_DOCUMENT_BYTES, DEFAULT_FILE_BYTES } from '../limits.ts';
import { isBareRepository } from '../sources/git/git-files.ts';
import type { PastTreeRecord, Skipped, TreeRecord } from '../store/manifest.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { counted, someOf } from '../text/phrases.ts';

const MODE_WORDS = {
  tracked: 'tracked (what git tracks)',
  unignored: "unignored (what git's ignore rules leave)",
  all: 'all (ignore rules are not applied)',
};

type Ruled = Pick<TreeRecord, 'rules' | 'admitted'>;

export function rulesInForce(tree: Ruled): string {
  return listRules(tree)
    .map((rule) => rule.join(': '))
    .join('; ');
}

export function listRules({ rules, admitted }: Ruled): [setting: string, value: string][] {
  const { include, exclude, allow, mask, encoding, maxFileBytes, maxDocumentBytes, ref, versions, history } = rules;
  return Object.entries({
    files: MODE_WORDS[admitted],
    include: include.join(', ') || 'everything',
    exclude: exclude.join(', ') || 'nothing',
    ref,
    versions: versions?.join(', '),
    history,
    installed: rules.installed,
    allow: allow.join(', '),
    mask: mask.length > 0 && counted(mask.length, 'pattern'),
    comments: rules.comments && 'served',
    encoding: encoding && JSON.stringify(encoding),
    maxFileBytes: maxFileBytes !== DEFAULT_FILE_BYTES && maxFileBytes,
    maxDocumentBytes: maxDocumentBytes !== DEFAULT_DOCUMENT_BYTES && maxDocumentBytes,
  }).flatMap(([setting, value]): [string, string][] => (value ? [[setting, String(value)]] : []));
}

export function skippedByReason({ skipped }: TreeRecord): Map<string, Skipped[]> {
  return groupBy(skipped, ({ reason }) => reason);
}

/** A line for each reason, or for each of these, with a few of its files. */
function skippedLines(tree: TreeRecord, reasons?: readonly string[]): string[] {
  return [...skippedByReason(tree)].flatMap(([reason, entries]) => {
    const paths = entries.map(({ path }) => path);
    return reasons?.includes(reason) === false ? [] : `skipped  ${paths.length} ${reason}: ${someOf(paths, 3)}`;
  });
}

export function builtProjectSummary(project: TreeRecord, pastTrees: readonly PastTreeRecord[]): string[] {
  return [
    ...projectHeading(project),
    `  indexed  ${counted(project.files.length, 'file')}${project.stale === undefined ? '' : ', stale'}`,
    ...skippedLines(project).map((line) => `  ${line}`),
    ...pastTrees.filter(({ parent }) => parent === project.name).flatMap(pastTreeSummary),
  ];
}

export function projectHeading(project: TreeRecord): string[] {
  const at = project.ref === undefined ? '' : `  at ${project.ref} (${project.commit?.slice(0, 7)})`;
  return [`${project.name}  ${project.root}${at}`, `  rules    ${rulesInForce(project)}`, ...exposure(project)];
}

/** What a server reads at call time, from git and from where packages are installed, which no list of a build shows. */
export function exposure({ name, root, rules }: Pick<TreeRecord, 'name' | 'root' | 'rules'>): string[] {
  const past = [
    '  exposes  under these rules, the files (deleted ones too), patches and authors of every commit that leads to the',
    '           served one, to a tag (a local one too) or to a branch of the main remote (if bare, to any branch)',
  ];
  return [...(rules.history === 'all' ? past : []), ...(rules.installed ? packageExposure(name, root) : [])];
}

function packageExposure(name: string, root: string): string[] {
  if (isGitUrl(root) || isBareRepository(root))
    return ['  exposes  no package: nothing is installed for a URL or a bare repository'];
  return [
    `  exposes  as ${name}@deps, each package that its served manifests and lock files name, from node_modules, vendor,`,
    "           a virtual environment, and the Go, Cargo, Maven and Gradle caches of the server's user",
  ];
}

/** What the working tree may well serve, and a version cannot. */
const ONLY_IN_VERSIONS = ['submodule', 'LFS pointer', 'no longer tracked', 'moved'];

/** A version or a history, under its project. */
export function pastTreeSummary(tree: PastTreeRecord): string[] {
  const { name, kind, files, commit, stale } = tree;
  const state = stale === undefined ? '' : ', stale';
  if (kind === 'history') {
    const shallow = tree.log?.isShallow ? ', as far back as the shallow clone goes' : '';
    return [`  history  ${name}: ${counted(files.length, 'commit')}${shallow}${state}`];
  }
  const skipped = skippedLines(tree, ONLY_IN_VERSIONS).map((line) => `    ${line}`);
  return [`  version  ${name} (${commit?.slice(0, 7)}): ${counted(files.length, 'file')}${state}`, ...skipped];
}
