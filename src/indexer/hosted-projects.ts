/** Makes projects of the hosts' repositories: which are admitted, under what name, and with which settings. */
import type { Config, Host } from '../config/config-file.ts';
import { nameProblem, urlProblem } from '../config/user-input.ts';
import { RepositoryRules } from '../gate/admit-repository.ts';
import type { HostedRepository, ProjectSpec, RepositoryFacts } from '../store/rules.ts';
import { counted } from '../text/phrases.ts';

export interface ListedRepository extends RepositoryFacts {
  cloneUrl: string;
}

type HostedProject = ProjectSpec & { host: HostedRepository };

export interface ConfiguredProjects {
  /** Those with a root of their own too. */
  projects: ProjectSpec[];
  /** The host of each project that has one, by the project's name. */
  hostOf: Map<string, Host>;
  /** A line for each host that was listed. */
  summaries: string[];
  warnings: string[];
  failures: string[];
}

/**
 * The projects of a config. A host that has no listing, because it failed or nobody may contact it, has the
 * repositories that are `recorded`, as far as today's rules admit them.
 */
export function configuredProjects(
  { projects: own, hosts = [] }: Config,
  recorded: readonly ProjectSpec[],
  listings: ReadonlyMap<Host, readonly ListedRepository[]> = new Map(),
): ConfiguredProjects {
  const result: ConfiguredProjects = { projects: [], hostOf: new Map(), summaries: [], warnings: [], failures: [] };
  const hosted = recorded.filter((project): project is HostedProject => project.host !== undefined);
  const claims: Claim[] = own.map((project) => ({ project }));
  for (const host of hosts) {
    const listing = listings.get(host);
    const projects = listing ? fromListing(host, listing, hosted, result) : fromRecords(host, hosts, hosted);
    claims.push(...projects.map((project) => ({ project, host })));
  }
  settleNames(claims, recorded, result);
  if (hosts.every((host) => listings.has(host))) checkEntries(hosts, listings, result);
  return result;
}

function nameOf({ prefix = '' }: Host, { path }: RepositoryFacts): string {
  return (prefix + path.replaceAll('/', '.')).normalize('NFC');
}

function isFrom({ url, owner, prefix }: Host, repository: HostedRepository): boolean {
  return repository.url === url && repository.owner === owner && repository.prefix === prefix;
}

function fromListing(
  host: Host,
  listing: readonly ListedRepository[],
  recorded: readonly HostedProject[],
  { summaries, warnings, failures }: ConfiguredProjects,
): HostedProject[] {
  const { url, owner, prefix, place, entries } = host;
  const rules = new RepositoryRules(host);
  const known = new Map(recorded.filter((old) => old.host.url === url).map((old) => [old.host.id, old]));
  const refused = new Map<string, number>();
  const projects = listing.flatMap((repository): HostedProject[] => {
    const { cloneUrl, id, path, isFork, isArchived, isPrivate } = repository;
    const refusal = rules.refusal(repository);
    const name = nameOf(host, repository);
    const problem = nameProblem(name);
    if (refusal) refused.set(refusal, (refused.get(refusal) ?? 0) + 1);
    else if (problem) failures.push(`${place}: the name "${name}" ${problem}. Exclude ${path}, or rename it.`);
    if (refusal || problem) return [];

    // A rename must not shed the exclusions that were written for the old name.
    const before = known.get(id);
    const entry = [name, before?.host.entry].find((key) => key !== undefined && entries.has(key));
    if (entry !== undefined && entry !== name) {
      warnings.push(`${entry} is now ${name}, and keeps its settings. Rename its entry in projects`);
    }
    // An address that is refused is not recorded. Nor does it cost the project its text, which is kept by root.
    const standIn = before?.name === name ? before.root : `${url}/${owner}/${path}.git`;
    const root = isOnHost(host, cloneUrl) ? cloneUrl : standIn;
    const facts = { url, owner, prefix, id, path, isFork, isArchived, isPrivate, entry };
    return [{ ...settingsOf(host, entry), name, root, host: facts }];
  });
  const leftOut = [...refused].map(([reason, count]) => `${count} ${reason}`).join(', ');
  summaries.push(
    `${url}/${owner}: ${projects.length} of ${listing.length} listed${leftOut && `; left out: ${leftOut}`}`,
  );
  warnings.push(...rules.unusedGlobs().map((warning) => `${place}: ${warning}`));
  return projects;
}

export function isOnHost({ url }: Host, address: string): boolean {
  // Git and Node may read different hosts in an odd URL, so it must start as Node would write it.
  return address.toLowerCase().startsWith(`${new URL(url).origin}/`) && !urlProblem(address);
}

function fromRecords(host: Host, hosts: readonly Host[], recorded: readonly HostedProject[]): HostedProject[] {
  const own = recorded.filter((project) => isFrom(host, project.host));
  // The host's url, owner or prefix may have been edited, or mistyped. Only a listing can tell what is gone.
  const orphans = (): HostedProject[] => recorded.filter((project) => !hosts.some((any) => isFrom(any, project.host)));
  const rules = new RepositoryRules(host);
  return (own.length > 0 ? own : orphans())
    .filter((project) => !rules.refusal(project.host))
    .map(({ name, root, host: facts }) => {
      const entry = [nameOf(host, facts), name, facts.entry].find((key) => key !== undefined && host.entries.has(key));
      return { ...settingsOf(host, entry), name, root, host: { ...facts, entry } };
    });
}

function settingsOf({ entries, defaults }: Host, entry: string | undefined): Omit<ProjectSpec, 'name' | 'root'> {
  return (entry !== undefined && entries.get(entry)) || defaults;
}

interface Claim {
  project: ProjectSpec;
  host?: Host;
}

/** A name stays with the project that has it, since grants go by name. Among new ones, the first claim wins. */
function settleNames(claims: readonly Claim[], recorded: readonly ProjectSpec[], result: ConfiguredProjects): void {
  const holders = new Map(recorded.map((project) => [project.name, project]));
  const holdsName = ({ project: { name, host } }: Claim): boolean => {
    const holder = holders.get(name);
    return holder !== undefined && holder.host?.url === host?.url && holder.host?.id === host?.id;
  };
  const winners = new Map<string, ProjectSpec>();
  for (const { project, host } of claims.toSorted((a, b) => Number(holdsName(b)) - Number(holdsName(a)))) {
    const { name } = project;
    const winner = winners.get(name);
    if (!winner) {
      winners.set(name, project);
      if (host) result.hostOf.set(name, host);
    } else if (!(winner.host && project.host && winner.root === project.root)) {
      const advice = !host
        ? 'Rename this entry, or take its root out to give that repository settings'
        : winner.host
          ? 'Exclude or rename one of them, or give a host a prefix'
          : 'Exclude the repository, or rename that entry in projects';
      const cause = `${describe(project)} is left out, since the name "${name}" belongs to ${describe(winner)}`;
      result.failures.push(`${host?.place ?? project.origin}: ${cause}. ${advice}.`);
    }
  }
  result.projects.push(...winners.values());
}

function describe({ root, host }: ProjectSpec): string {
  return host ? `${host.url}/${host.owner}/${host.path}` : root;
}

/** An entry with a mistyped name would leave its repository without the exclusions that were meant for it. */
function checkEntries(
  hosts: readonly Host[],
  listings: ReadonlyMap<Host, readonly ListedRepository[]>,
  { projects, failures }: ConfiguredProjects,
): void {
  const listed = [...listings].flatMap(([host, listing]) => listing.map((repository) => nameOf(host, repository)));
  const used = new Set([...listed, ...projects.map(({ host }) => host?.entry)]);
  for (const [name, { origin }] of hosts[0]?.entries ?? []) {
    if (used.has(name)) continue;
    const cause = `has no root, and is the name of none of the ${counted(listed.length, 'project')} that the hosts list`;
    failures.push(`${origin}: projects.${name}: ${cause}. Mend the name, give it a root, or remove it.`);
  }
}
