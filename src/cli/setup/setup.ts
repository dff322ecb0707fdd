/** The `setup` command: builds an index, registers its server with a client, and checks that it answers. */
import { basename, dirname } from 'node:path';
import { log, report } from '../../log.ts';
import { UsageProblem } from '../../problem.ts';
import { locateIndex } from '../../store/location.ts';
import type { Manifest, TreeRecord } from '../../store/manifest.ts';
import { someOf } from '../../text/phrases.ts';
import { buildAndSummarize } from '../build.ts';
import { findRepositories } from '../each.ts';
import { recordOrigin } from '../index-origin.ts';
import { withDefaultConfig } from '../options.ts';
import { CLI_PATH, flagWords, ownCommand } from '../shell.ts';
import { checkServer } from './check-server.ts';
import { CLIENTS } from './clients/all-clients.ts';
import { type Registration, scopeOf, workingRoot } from './clients/client.ts';
import { reportFindings } from './findings.ts';
import { mapProjects } from './instruct/project-map.ts';
import { launchOf } from './launch.ts';
import { introduce, register, show, type Target, targetOf } from './register.ts';
import { makeFolderFor, saveConfig, withSetupLock } from './saved-config.ts';
import { isOwnName } from './saved-index.ts';
import { type ClientId, type SetupOptions, setupWords } from './setup-options.ts';
import { planSetup, type SetupPlan, type SetupRequest } from './setup-plan.ts';
import { choosesProjects, setupUrl } from './setup-url.ts';

export async function setup(id: ClientId, folders: string[], options: SetupOptions): Promise<void> {
  const url = options.url ?? (await registeredUrl(id, folders, options));
  if (url !== undefined) return setupUrl(id, folders, options, url);
  if ((options.tokenEnv ?? options.clientId) !== undefined) {
    throw new UsageProblem(
      "--token-env and --client-id are for a shared server. Add --url with that server's address.",
    );
  }
  return setupLocal(id, folders, options);
}

/** A setup that names nothing to serve is about the server that the client has, which may be a shared one. */
async function registeredUrl(id: ClientId, folders: string[], options: SetupOptions): Promise<string | undefined> {
  const { name, replace } = options;
  if (choosesProjects(folders, options) || replace || !isOwnName(name)) return undefined;
  return (await CLIENTS[id].find(name, scopeOf(options)))?.remote?.url;
}

async function setupLocal(id: ClientId, folders: string[], given: SetupOptions): Promise<void> {
  const found = findRepositories(given.each);
  const options = withDefaultConfig(given, folders.length + found.length > 0);
  const request = { id, folders, found, options };
  // Wrong usage is refused before the lock is taken, which makes the data folder.
  const draft = targetOf(id, options, launchOf((await planSetup(request)).flags));
  if (CLI_PATH.split(/[\\/]/).includes('_npx')) {
    log("warning: this copy lies in npx's cache, which npm may empty. Install the package, and run setup from there.");
  }
  if (options.print) return show(draft, options);

  const { client, name, scope } = draft;
  const { server, agent, closing } = await withSetupLock(async (confirmLock) => {
    const { plan, manifest } = await buildAndSave(request, () => client.find(name, scope), confirmLock);
    const launch = launchOf(plan.flags);
    const target = targetOf(id, options, launch);
    const names = manifest.projects.map(({ name }) => name);
    confirmLock();
    const { lines, registered } = await register(target);
    report([...lines, describeReach(target, plan, names), ...(client.note ? [client.note] : []), '']);
    const agent = introduce(target, options, registered, mapProjects(manifest, plan.flags.projects));
    return { server: { ...registered, launch }, agent, closing: historyAdvice(plan, manifest.projects) };
  });
  const nextStep = `Once that is mended, run "${ownCommand(['doctor', id])}".`;
  reportFindings('Starting the server as the client will', await checkServer(client, name, server, nextStep));
  reportFindings('For the agent', agent.findings);
  if (agent.advice.length + closing.length > 0) report([...agent.advice, ...closing]);
}

/** It builds before it saves the config, so that a mistyped folder does not stay in it. */
async function buildAndSave(
  request: SetupRequest,
  findExisting: () => Promise<Registration | undefined>,
  confirmLock: () => void,
): Promise<{ plan: SetupPlan; manifest: Manifest }> {
  const { id, found, options } = request;
  const plan = await planSetup(request, await findExisting());
  const { config, flags, save } = plan;
  const location = locateIndex(flags.index);
  makeFolderFor(options.name);
  const optionalRoots = found.map(({ root }) => root);
  const built = await buildAndSummarize({ location, wanted: { kind: 'config', config }, optionalRoots }, found);
  if (!built) return buildAndSave(request, findExisting, confirmLock);
  const { projects } = built.manifest;
  confirmLock();
  if (save) saveConfig(flags.config, projects, save.afresh);
  const origin = save ? { afresh: save.afresh, setup: setupWords(id, options) } : { config: flags.config };
  await recordOrigin(location, { found, options, here: options.here ? workingRoot() : undefined, ...origin });
  report([`The config is ${flags.config}.`, '']);
  return { plan, manifest: built.manifest };
}

/** Says which projects the server serves, and in which folders the client starts it. */
function describeReach(
  { client, name, scope, server }: Target,
  { flags: { projects } }: SetupPlan,
  all: string[],
): string {
  const what = projects.length > 0 ? `only ${projects.join(', ')}` : `all of that config (${all.join(', ')})`;
  const canNarrow = projects.length > 0 && scope === 'user' && client.snippet(name, server, 'here');
  const hint = canNarrow ? ' To set a limit in one repository only, run setup there with --here and no folders.' : '';
  return `It serves ${what}, ${scope === 'here' ? 'in this repository' : 'wherever you work'}.${hint}`;
}

/** Names `history: "all"` if a repository that the server serves is without it. */
function historyAdvice({ flags, save }: SetupPlan, projects: TreeRecord[]): string[] {
  const isServed = (name: string): boolean => flags.projects.length === 0 || flags.projects.includes(name);
  const names = projects
    .filter(({ name, commit, rules }) => isServed(name) && commit !== undefined && rules.history !== 'all')
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const off = `The agent cannot read past commits of ${someOf(names, 5)}, or see who changed a line and why.`;
  const toAllow = 'To serve every commit, with its patch and the files since deleted';
  if (!save) return ['', off, `${toAllow}, set "history": "all" for each in ${flags.config}, and run setup again.`];
  // A server with no config of its own shares that of the default name.
  const owner = basename(dirname(flags.config));
  const buildFlags = flagWords({ name: owner, project: names.length < projects.length && names, history: 'all' });
  return ['', off, `${toAllow}:`, `  ${ownCommand(['build', ...buildFlags])}`];
}
