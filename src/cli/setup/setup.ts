import { isDeepStrictEqual } from 'node:util';
import { log, report } from '../../log.ts';
import { Problem } from '../../problem.ts';
import { locateIndex } from '../../store/location.ts';
import { buildAndSummarise } from '../build.ts';
import { withDefaultConfig } from '../options.ts';
import { CLI_PATH, commandLine } from '../shell.ts';
import { checkServer } from './check-server.ts';
import { CLIENTS } from './clients.ts';
import { reportFindings } from './findings.ts';
import { type Launch, launchOf, wordsOf } from './launch.ts';
import type { ClientId, SetupOptions } from './options.ts';
import { type Plan, planSetup } from './plan.ts';
import { type Client, CommandMissing, type Registration, runCommand, type Steps } from './registration.ts';
import { makeFolderFor, saveConfig } from './saved-config.ts';

export async function setup(id: ClientId, folders: string[], given: SetupOptions): Promise<void> {
  const options = withDefaultConfig(given, folders);
  const { name, here, print } = options;
  const client = CLIENTS[id];
  const scope = here ? 'here' : 'user';
  const existing = print ? undefined : client.find(name, scope);
  const plan = await planSetup(folders, options, existing);
  const launch = launchOf(plan.flags);
  const steps = client.steps(name, launch, scope);
  if (CLI_PATH.split(/[\\/]/).includes('_npx')) {
    log("warning: this copy lies in npx's cache, which npm may empty. Install the package, and run setup from there.");
  }
  if (print) return show(steps);

  makeFolderFor(name);
  // Built before the config is saved, so that a mistyped folder does not stay in it.
  await buildAndSummarise({ location: locateIndex(plan.flags.index), wanted: { config: plan.config } });
  if (plan.save) saveConfig(plan.flags.config, plan.config, plan.save.afresh);
  report([`The config is ${plan.flags.config}.`, '']);

  const outcome = register(client, name, launch, steps, existing);
  report([...outcome, reachOf(plan, here), '']);
  const cure = `Mend that, then run "project-index doctor ${id}".`;
  reportFindings(
    'Starting the server as the client will',
    await checkServer(client, name, { launch, place: '' }, cure),
  );
}

function show({ commands, paste }: Steps): void {
  report([commands ? commandLine(commands.add) : paste.text]);
  if (!commands) log(`This belongs in ${paste.into}.`);
  log('Nothing was built, written or registered. Run it again without --print to do so.');
}

function register(client: Client, name: string, launch: Launch, steps: Steps, existing?: Registration): string[] {
  const former = existing?.launch && wordsOf(existing.launch);
  if (isDeepStrictEqual(former, wordsOf(launch))) return [`${client.title} already has "${name}"; it is unchanged.`];
  const { commands, paste } = steps;
  const byHand = [`${existing ? `Replace "${name}" with this in` : 'Add this to'} ${paste.into}:`, '', paste.text, ''];
  if (!commands) return byHand;
  try {
    if (existing && commands.remove) runCommand(commands.remove);
    runCommand(commands.add);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(byHand);
    const cure = error instanceof CommandMissing ? `Install ${client.title}` : 'Mend that';
    throw new Problem(`${error.message}\nThe index is built. ${cure} and run setup again, or paste the above.`);
  }
  return [
    `Registered "${name}" with ${client.title}; its next session has it:`,
    `  ${commandLine(commands.add)}`,
    ...(former ? ['That replaces this, and any settings that you had added to it:', `  ${commandLine(former)}`] : []),
  ];
}

function reachOf({ config, flags: { projects } }: Plan, here?: boolean): string {
  const all = config.projects.map(({ name }) => name);
  const what = projects.length > 0 ? `only ${projects.join(', ')}` : `all of that config (${all.join(', ')})`;
  const hint = projects.length > 0 && !here ? ' Add --here to register for the current repository only.' : '';
  return `It serves ${what}, ${here ? 'in this repository' : 'wherever you work'}.${hint}`;
}
