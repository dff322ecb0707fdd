/** Answers for `shop@deps`: lists the installed packages, and mounts the one that a path names. It is loaded on demand. */
import { DependencyGraph, type PackageUse } from '../dependencies/dependency-graph.ts';
import {
  findNamedUse,
  homeFinder,
  type LabelledUse,
  labelUses,
  type PackageHome,
} from '../dependencies/named-packages.ts';
import { MOUNT_TIME_MS } from '../limits.ts';
import { Pacer } from '../pacer.ts';
import { askWorker } from '../past/ask-worker.ts';
import { PastProblem } from '../past/past-refusal.ts';
import type { AnswerOf, RequestOf } from '../past/requests.ts';
import type { Mounted } from '../past/shard-cache.ts';
import type { Problem } from '../problem.ts';
import { type InstalledPath, pastTreesOf, splitRange } from '../search/paths.ts';
import type { Tree } from '../store/snapshot.ts';
import { INSTALLED, isGitUrl, pastTreeName } from '../store/tree-facts.ts';
import { DependencyLinks } from './dependency-links.ts';
import type { Call } from './index-access.ts';
import { refuse } from './render/refusal-words.ts';
import type { InstalledList, InstalledRefusal, ListedPackage } from './reply/installed-reply.ts';
import type { Remark } from './reply/remark.ts';
import type { Readable } from './reply/reply.ts';
import { fileAt } from './tree-paths.ts';

/** All the packages, or those under a scope or a host such as `@babel`. */
export async function listInstalled(call: Call, path: InstalledPath): Promise<Readable & { content: InstalledList }> {
  const packages = await ProjectPackages.open(call, path.project);
  const uses = packages.under(splitRange(path.rest).path);
  const states = await packages.ask('listPackages', { packages: uses.map(({ use }) => describeUse(use)) });
  const all = uses.map(
    ({ label, use }, at): ListedPackage => ({
      path: packages.pathOf(label),
      use,
      state: packages.isWithheld(use) ? { kind: 'withheld' } : states[at],
    }),
  );
  // A lock file has the packages of every platform, so many of its indirect ones are never installed.
  const shown = all.filter(({ use, state }) => use.isDirect || state.kind === 'installed');
  const remarks: Remark[] = [{ kind: 'installed list', shown, leftOut: all.length - shown.length }];
  if (packages.broken.length > 0) remarks.push({ kind: 'broken manifests', manifests: packages.broken });
  const content = { kind: 'installed', packages: shown } as const;
  return { path: packages.pathOf(splitRange(path.rest).path), content, remarks };
}

/** Undefined for a read of a list of packages. `path` is the one that the tools are to be given. */
export async function mountInstalled(
  call: Call,
  { project, rest }: InstalledPath,
  args: { query?: string; section?: string },
): Promise<{ mounted: Mounted[]; path: string; remark: Remark } | undefined> {
  const packages = await ProjectPackages.open(call, project);
  const bare = splitRange(rest).path;
  const named = bare.split('/').includes('..') ? undefined : findNamedUse(packages.uses, bare);
  if (!named) {
    const [first] = packages.under(bare);
    if (args.query === undefined) return undefined;
    throw packages.refuse({ kind: 'no package named', example: packages.pathOf(first?.label ?? 'NAME') });
  }
  // A cache is shared, so a version that no manifest names may be one that only another project may have.
  if (named.asked !== undefined && named.use.pin.kind === 'release')
    throw packages.refuse({ kind: 'no such version', use: named.use });
  if (args.section?.trim() === ':history') throw packages.refuse({ kind: 'no history' });
  const { use, label, asked, inside, others } = named;
  if (packages.isWithheld(use)) throw packages.refuse({ kind: 'unavailable', use, answer: { kind: 'withheld' } });
  const treeName = packages.pathOf(label);
  const range = rest.slice(bare.length);
  const owners = packages.findHomes(use).map(({ project: owner, folder }) => ({
    rules: owner.rules,
    folder,
    files: owner.rules.include.length > 0 ? owner.files : [],
    formerNames: listFormerNames(call, owner),
  }));
  const request = { wanted: describeUse(use), asked, owners, treeName, insides: [inside, inside + range] };
  const answer = await packages.ask('mountPackage', request);
  if (answer.kind === 'not installed' && asked !== undefined) throw packages.refuse({ kind: 'no such version', use });
  if (answer.kind !== 'mounted') throw packages.refuse({ kind: 'unavailable', use, answer });
  const { mounted, copy } = answer;
  const otherPaths = [...others, ...copy.cached.map((version) => `${use.name}@${version}`)].map(packages.pathOf);
  const remark = { kind: 'installed', use, copy, otherPaths, isStale: await hasChanged(call, use) } as const;
  return { mounted: [mounted], path: treeName + inside + range, remark };
}

/** Those that the build found in a project's whole history, or in its stored versions. */
function listFormerNames({ searcher }: Call, project: Tree): [path: string, privateName: string][] {
  return pastTreesOf(searcher, project).flatMap(({ log, skipped }) => [
    ...(log?.formerNames ?? []).map(([path, , name]): [string, string] => [path, name]),
    ...skipped.flatMap(({ path, reason, detail }): [string, string][] =>
      reason === 'moved' && detail ? [[path, detail]] : [],
    ),
  ]);
}

/** Whether the file that states the version differs from the index, so that another version may be in force. */
async function hasChanged({ searcher, states }: Call, { stated }: PackageUse): Promise<boolean> {
  const file = fileAt(searcher, stated.path);
  return file !== undefined && (await states.checkFile(file)).state !== 'current';
}

function describeUse({ registry, name, alias, pin, folder }: PackageUse): RequestOf<'mountPackage'>['wanted'] {
  const version = pin.kind === 'release' ? pin.version : undefined;
  return { registry, name, alias, folder, version, isFromGit: pin.kind === 'git' };
}

/** The packages that a project's served manifests name, as one caller may have them. */
class ProjectPackages {
  private constructor(
    private readonly call: Call,
    private readonly project: Tree,
    readonly uses: LabelledUse[],
    readonly broken: ReturnType<DependencyGraph['listBroken']>,
    readonly findHomes: (use: PackageUse) => PackageHome[],
  ) {}

  static async open(call: Call, project: Tree): Promise<ProjectPackages> {
    if (isGitUrl(project.root)) throw refuseFor(project, { kind: 'no checkout' });
    if (!project.rules.installed)
      throw refuseFor(project, { kind: 'not set', nextStep: call.advice.toAddInstalled(project) });
    // These have no time limit, since a project that was left unread would lend a package none of its rules.
    const whole = call.wholeIndex();
    const everyProject = await DependencyGraph.open(whole, new Pacer(call.signal));
    const findHomes = homeFinder(everyProject, [...whole.projects, ...whole.pastTrees]);
    const links = await DependencyLinks.open({ ...call, pacer: new Pacer(call.signal) });
    await links.mountMissingPoms([project]);
    const { graph } = links;
    return new ProjectPackages(call, project, labelUses(graph.readUses(project)), graph.listBroken(project), findHomes);
  }

  readonly pathOf = (label: string): string =>
    pastTreeName(this.project.name, label === '' ? INSTALLED : `${INSTALLED}/${label}`.replace(/\/$/, ''));

  /** Throws a refusal if a path that is not empty has none under it. */
  under(path: string): LabelledUse[] {
    const start = path.replace(/\/?\**$/, '');
    const found = this.uses.filter(({ label }) => start === '' || label.startsWith(`${start}/`));
    if (found.length > 0 || start === '') return found;
    const words = start.toLowerCase().split(/[/:]/, 3).toReversed();
    const near = words.map((word) => this.uses.filter(({ label }) => word && label.toLowerCase().includes(word)));
    const paths = near.find(({ length }) => length > 0)?.map(({ label }) => this.pathOf(label)) ?? [];
    throw this.refuse({ kind: 'no such package', near: paths, broken: this.broken.length });
  }

  /** Whether the package is a project that the caller may not see. */
  isWithheld(use: PackageUse): boolean {
    const { projects } = this.call.searcher;
    return this.findHomes(use).some(({ project }) => !projects.some(({ name }) => name === project.name));
  }

  async ask<Kind extends 'listPackages' | 'mountPackage'>(
    kind: Kind,
    request: Omit<RequestOf<Kind>, 'project'>,
  ): Promise<NonNullable<AnswerOf<Kind>>> {
    const { name, root, realRoot, rules } = this.project;
    const whole = { ...request, project: { name, root, realRoot, rules } } as RequestOf<Kind>;
    const timeLeft = this.call.startedAt + MOUNT_TIME_MS - performance.now();
    const answer = await askWorker(kind, whole, timeLeft, this.call.signal).catch((error: unknown) => {
      if (!(error instanceof PastProblem)) throw error;
      throw this.refuse({ kind: error.refusal.kind === 'out of reach' ? 'out of reach' : 'too costly' });
    });
    if (answer === undefined) throw this.refuse({ kind: 'no checkout' });
    return answer;
  }

  refuse(refusal: InstalledRefusal): Problem {
    return refuseFor(this.project, refusal);
  }
}

function refuseFor({ name }: Tree, refusal: InstalledRefusal): Problem {
  return refuse({ kind: 'installed', project: name, refusal });
}
