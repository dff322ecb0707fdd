/** The `setup` command: builds an index, registers its server with a client, and checks that it answers. */
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { log, report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { locateIndex } from '../../store/location.ts';
import type { TreeRecord } from '../../store/manifest.ts';
import { someOf } from '../../text/phrases.ts';
import { buildAndSummarise } from '../build.ts';
import { findRepositories } from '../each.ts';
import { recordOrigin } from '../index-origin.ts';
import { withDefaultConfig } from '../options.ts';
import { CLI_PATH, commandLine, ownCommand } from '../shell.ts';
import { checkServer, reportFindings } from './check-server.ts';
import { CLIENTS } from './clients/all-clients.ts';
import {
  type Client,
  type ClientScope,
  CommandMissing,
  type Registration,
  runCommand,
  workingRoot,
} from './clients/client.ts';
import { type Launch, launchOf, wordsOf } from './launch.ts';
import { makeFolderFor, saveConfig, withSetupLock } from './saved-config.ts';
import { type ClientId, type SetupOptions, setupWords } from './setup-options.ts';
import { planSetup, type SetupPlan, type SetupRequest } from './setup-plan.ts';

const SKILL_FOLDER = join(dirname(CLI_PATH), '..', 'skills', 'project-index');

/** One server, as one client is to have it. */
interface Target {
  client: Client;
  name: string;
  scope: ClientScope;
  launch: Launch;
  snippet: { text: string; into: string };
}

export async function setup(id: ClientId, folders: string[], given: SetupOptions): Promise<void> {
  const found = findRepositories(given.each);
  const options = withDefaultConfig(given, folders.length + found.length > 0);
  const request = { id, folders, found, options };
  // Wrong usage is refused before the lock is taken, which makes the data folder.
  const draft = targetOf(request, await planSetup(request));
  if (CLI_PATH.split(/[\\/]/).includes('_npx')) {
    log("warning: this copy lies in npx's cache, which npm may empty. Install the package, and run setup from there.");
  }
  if (options.print) return show(draft);

  const { client, name, scope } = draft;
  const { server, closing } = await withSetupLock(async (confirmLock) => {
    const { plan, projects } = await buildAndSave(request, () => client.find(name, scope), confirmLock);
    const target = targetOf(request, plan);
    const names = projects.map(({ name }) => name);
    confirmLock();
    const { lines, registered } = await register(target);
    report([...lines, describeReach(target, plan, names), ...(client.note ? [client.note] : []), '']);
    return { server: { ...registered, launch: target.launch }, closing: historyAdvice(plan, projects) };
  });
  const nextStep = `Once that is mended, run "${ownCommand(['doctor', id])}".`;
  reportFindings('Starting the server as the client will', await checkServer(client, name, server, nextStep));
  report(['', ...skillAdvice(client), ...closing]);
}

function targetOf({ id, options: { name, here } }: SetupRequest, plan: SetupPlan): Target {
  const [client, launch, scope] = [CLIENTS[id], launchOf(plan.flags), here ? 'here' : 'user'] as const;
  const snippet = client.snippet(name, launch, scope);
  if (!snippet) throw new UsageProblem(`${client.title} has no settings for one repository. Leave --here out.`);
  return { client, name, scope, launch, snippet };
}

/** It builds before it saves the config, so that a mistyped folder does not stay in it. */
async function buildAndSave(
  request: SetupRequest,
  findExisting: () => Promise<Registration | undefined>,
  confirmLock: () => void,
): Promise<{ plan: SetupPlan; projects: TreeRecord[] }> {
  const { id, found, options } = request;
  const plan = await planSetup(request, await findExisting());
  const { config, flags, save } = plan;
  const location = locateIndex(flags.index);
  makeFolderFor(options.name);
  const optionalRoots = found.map(({ root }) => root);
  const built = await buildAndSummarise({ location, wanted: { kind: 'config', config }, optionalRoots }, found);
  if (!built) return buildAndSave(request, findExisting, confirmLock);
  const { projects } = built.manifest;
  confirmLock();
  if (save) saveConfig(flags.config, projects, save.afresh);
  const origin = save ? { afresh: save.afresh, setup: setupWords(id, options) } : { config: flags.config };
  await recordOrigin(location, { found, options, here: options.here ? workingRoot() : undefined, ...origin });
  report([`The config is ${flags.config}.`, '']);
  return { plan, projects };
}

function show({ client, name, scope, launch, snippet }: Target): void {
  const add = client.addCommand?.(name, launch, scope);
  report([add ? commandLine(add) : snippet.text]);
  if (!add) log(`This belongs in ${snippet.into}.`);
  log('Nothing was built, written or registered. Run it again without --print to do so.');
}

/** `registered` is absent if the user has yet to paste the snippet. */
async function register(target: Target): Promise<{ lines: string[]; registered?: Registration }> {
  const { client, name, scope, launch, snippet } = target;
  const existing = await client.find(name, scope);
  const former = existing?.launch && wordsOf(existing.launch);
  if (isDeepStrictEqual(former, wordsOf(launch))) {
    return { lines: [`${client.title} already has "${name}"; it is unchanged.`], registered: existing };
  }
  const action = existing ? `Replace "${name}" with this in` : 'Add this to';
  const byHand = [`${action} ${snippet.into}:`, '', snippet.text, ''];
  const add = client.addCommand?.(name, launch, scope);
  if (!add && !(client.write && scope === 'user')) return { lines: byHand };
  try {
    if (add) await addByCommand(target, add, existing);
    else client.write?.(name, launch);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(byHand);
    const nextStep = error instanceof CommandMissing ? `Install ${client.title}` : 'Mend that';
    throw new Problem(`${error.message}\nThe index is built. ${nextStep} and run setup again, or paste the above.`);
  }
  const replaced = `That replaces this${add ? ', and any settings that you had added to it' : ''}:`;
  const lines = [
    `Registered "${name}" with ${client.title}; its next session has it:`,
    `  ${add ? commandLine(add) : (existing?.file ?? snippet.into)}`,
    ...(former ? [replaced, `  ${commandLine(former)}`] : []),
  ];
  // Some clients remember that a name is switched off, even when it is registered anew.
  return { lines, registered: await client.find(name, scope) };
}

async function addByCommand({ client, name, scope }: Target, add: string[], existing?: Registration): Promise<void> {
  const remove = existing && client.mustRemoveFirst && client.removeCommand?.(name, scope);
  if (remove) await runCommand(remove);
  await runCommand(add).catch(async (error) => {
    // Without the old entry, the next setup would not know of its --project limit.
    const restore = remove && existing.launch && client.addCommand?.(name, existing.launch, scope);
    if (restore) await runCommand(restore).catch(() => log(`To put the old entry back: ${commandLine(restore)}`));
    throw error;
  });
}

/** Says which projects the server serves, and in which folders the client starts it. */
function describeReach(
  { client, name, scope, launch }: Target,
  { flags: { projects } }: SetupPlan,
  all: string[],
): string {
  const what = projects.length > 0 ? `only ${projects.join(', ')}` : `all of that config (${all.join(', ')})`;
  const canNarrow = projects.length > 0 && scope === 'user' && client.snippet(name, launch, 'here');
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
  const only = names.length === projects.length ? [] : names.flatMap((name) => ['--project', name]);
  return ['', off, `${toAllow}:`, `  ${ownCommand(['build', '--name', owner, ...only, '--history', 'all'])}`];
}

function skillAdvice({ title, skillsFolder }: Client): string[] {
  const purpose = 'A skill tells the agent when and how to use the server.';
  if (!skillsFolder) return [`${purpose} Copy this to where ${title} keeps skills or rules:`, `  ${SKILL_FOLDER}`];
  const folder = skillsFolder();
  const commands =
    process.platform === 'win32'
      ? [['xcopy', '/E', '/I', '/Y', SKILL_FOLDER, join(folder, 'project-index')]]
      : [
          ['mkdir', '-p', folder],
          ['cp', '-R', SKILL_FOLDER, folder],
        ];
  return [`${purpose} To install it:`, `  ${commands.map(commandLine).join(' && ')}`];
}
