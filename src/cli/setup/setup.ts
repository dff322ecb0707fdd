import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { log, report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { locateIndex } from '../../store/location.ts';
import { buildAndSummarise } from '../build.ts';
import { expandEach } from '../each.ts';
import { withDefaultConfig } from '../options.ts';
import { CLI_PATH, commandLine } from '../shell.ts';
import { checkServer } from './check-server.ts';
import type { Client, Registration, Scope } from './clients/client.ts';
import { CommandMissing, runCommand } from './clients/run-command.ts';
import { CLIENTS } from './clients/table.ts';
import { reportFindings } from './findings.ts';
import { type Launch, launchOf, wordsOf } from './launch.ts';
import type { ClientId, SetupOptions } from './options.ts';
import { type Plan, planSetup } from './plan.ts';
import { makeFolderFor, saveConfig } from './saved-config.ts';

const SKILL_FOLDER = join(dirname(CLI_PATH), '..', 'skills', 'project-index');

/** One server, as one client is to have it. */
interface Target {
  client: Client;
  name: string;
  scope: Scope;
  launch: Launch;
  snippet: { text: string; into: string };
}

export async function setup(id: ClientId, named: string[], given: SetupOptions): Promise<void> {
  const { folders, found } = expandEach(named, given.each);
  const options = withDefaultConfig(given, folders);
  const { name, here, print } = options;
  const client = CLIENTS[id];
  const scope = here ? 'here' : 'user';
  const existing = print ? undefined : client.find(name, scope);
  const plan = await planSetup(folders, options, existing);
  const launch = launchOf(plan.flags);
  const snippet = client.snippet(name, launch, scope);
  if (!snippet) throw new UsageProblem(`${client.title} has no settings for one repository. Leave --here out.`);
  const target: Target = { client, name, scope, launch, snippet };
  if (CLI_PATH.split(/[\\/]/).includes('_npx')) {
    log("warning: this copy lies in npx's cache, which npm may empty. Install the package, and run setup from there.");
  }
  if (print) return show(target);

  makeFolderFor(name);
  // Built before the config is saved, so that a mistyped folder does not stay in it.
  const request = { location: locateIndex(plan.flags.index), wanted: { config: plan.config }, optionalRoots: found };
  const { projects } = (await buildAndSummarise(request)).manifest;
  const built = projects.map((project) => project.name);
  if (plan.save) saveConfig(plan.flags.config, projects, plan.save.afresh);
  report([`The config is ${plan.flags.config}.`, '']);

  const { lines, registered } = register(target, existing);
  report([...lines, reachOf(plan, built, scope), ...(client.note ? [client.note] : []), '']);
  const cure = `Mend that, then run "project-index doctor ${id}".`;
  const findings = await checkServer(client, name, { launch, enableCure: registered?.enableCure }, cure);
  reportFindings('Starting the server as the client will', findings);
  report(['', ...skillAdvice(client)]);
}

function show({ client, name, scope, launch, snippet }: Target): void {
  const add = client.addCommand?.(name, launch, scope);
  report([add ? commandLine(add) : snippet.text]);
  if (!add) log(`This belongs in ${snippet.into}.`);
  log('Nothing was built, written or registered. Run it again without --print to do so.');
}

/** `registered` is absent if the user has yet to paste the snippet. */
function register(target: Target, existing?: Registration): { lines: string[]; registered?: Registration } {
  const { client, name, scope, launch, snippet } = target;
  const former = existing?.launch && wordsOf(existing.launch);
  if (isDeepStrictEqual(former, wordsOf(launch))) {
    return { lines: [`${client.title} already has "${name}"; it is unchanged.`], registered: existing };
  }
  const action = existing ? `Replace "${name}" with this in` : 'Add this to';
  const byHand = [`${action} ${snippet.into}:`, '', snippet.text, ''];
  const add = client.addCommand?.(name, launch, scope);
  if (!add && !(client.write && scope === 'user')) return { lines: byHand };
  try {
    const remove = existing && client.mustRemoveFirst && client.removeCommand?.(name, scope);
    if (remove) runCommand(remove);
    if (add) runCommand(add);
    else client.write?.(name, launch);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(byHand);
    const cure = error instanceof CommandMissing ? `Install ${client.title}` : 'Mend that';
    throw new Problem(`${error.message}\nThe index is built. ${cure} and run setup again, or paste the above.`);
  }
  const replaced = `That replaces this${add ? ', and any settings that you had added to it' : ''}:`;
  const lines = [
    `Registered "${name}" with ${client.title}; its next session has it:`,
    `  ${add ? commandLine(add) : (existing?.file ?? snippet.into)}`,
    ...(former ? [replaced, `  ${commandLine(former)}`] : []),
  ];
  // Some clients remember that a name is switched off, even when it is registered anew.
  return { lines, registered: client.find(name, scope) };
}

function reachOf({ flags: { projects } }: Plan, all: string[], scope: Scope): string {
  const what = projects.length > 0 ? `only ${projects.join(', ')}` : `all of that config (${all.join(', ')})`;
  const hint =
    projects.length > 0 && scope === 'user' ? ' Add --here to register for the current repository only.' : '';
  return `It serves ${what}, ${scope === 'here' ? 'in this repository' : 'wherever you work'}.${hint}`;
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
