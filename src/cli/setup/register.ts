/** Puts a server into a client's settings, in that client's own way, or shows what to paste there. */
import { log, report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { commandLine, ownCommand } from '../shell.ts';
import { CLIENTS } from './clients/all-clients.ts';
import { CommandMissing, type Registration, runCommand, scopeOf, serverOf } from './clients/client.ts';
import { attempt, type Finding } from './findings.ts';
import { instruct, instructAdvice, type NamedServer } from './instruct/instruct.ts';
import type { MappedProject } from './instruct/project-map.ts';
import { checkPermissions, trustTools } from './permissions.ts';
import { describeServer, type Server } from './remote.ts';
import { setupAgainWords } from './saved-config.ts';
import type { ClientId, SetupOptions } from './setup-options.ts';

/** One server, as one client is to have it. */
export interface Target extends NamedServer {
  id: ClientId;
  server: Server;
  snippet: { text: string; into: string };
}

export function targetOf(id: ClientId, { name, here, trust }: SetupOptions, server: Server): Target {
  const [client, scope] = [CLIENTS[id], scopeOf({ here })];
  const snippet = client.snippet(name, server, scope, trust);
  if (!snippet) throw new UsageProblem(`${client.title} has no settings for one repository. Leave --here out.`);
  return { id, client, name, scope, server, snippet };
}

export function show({ client, name, scope, server, snippet }: Target, options: SetupOptions): void {
  const command = client.addCommand?.(name, server, scope);
  // PowerShell would put the token itself in place of its variable, and no quotes suit both it and cmd.
  const add = process.platform === 'win32' && command?.some((word) => word.includes('${')) ? undefined : command;
  report([add ? commandLine(add) : snippet.text]);
  if (!add) log(`This belongs in ${snippet.into}.`);
  if (options.trust) log(`--trust would let ${client.title} call the two tools without asking.`);
  if (options.instruct) {
    const places = [client.skillsFolder(), scope === 'user' && client.instructionFiles?.()[0]].filter(Boolean);
    log(`--instruct would write in ${places.join(' and ')}.`);
  }
  log('Nothing was built, written or registered. Run it again without --print or --dry-run to do so.');
}

/** `registered` is absent if the user has yet to paste the snippet. */
export async function register(target: Target): Promise<{ lines: string[]; registered?: Registration }> {
  const { client, name, scope, server, snippet } = target;
  const existing = await client.find(name, scope);
  const formerServer = serverOf(existing);
  const former = formerServer && describeServer(formerServer);
  if (existing && former === describeServer(server)) {
    const added = client.complete?.(existing);
    const line = `${client.title} already has "${name}"; ${added ? `${added} is added to it` : 'it is unchanged'}.`;
    return { lines: [line], registered: existing };
  }
  const action = existing ? `Replace "${name}" with this in` : 'Add this to';
  const byHand = [`${action} ${snippet.into}:`, '', snippet.text, ''];
  const add = client.addCommand?.(name, server, scope);
  if (!add && !(client.write && scope === 'user')) return { lines: byHand };
  try {
    if (add) await addByCommand(target, add, existing);
    else await client.write?.(name, server);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(byHand);
    const nextStep = error instanceof CommandMissing ? `Install ${client.title}` : 'Mend that';
    throw new Problem(`${error.message}\n${nextStep} and run setup again, or paste the above.`);
  }
  const replaced = `That replaces this${add ? ', and any settings that you had added to it' : ''}:`;
  const lines = [
    `Registered "${name}" with ${client.title}; its next session has it:`,
    `  ${add ? commandLine(add) : (existing?.file ?? snippet.into)}`,
    ...(former ? [replaced, `  ${former}`] : []),
  ];
  // Some clients remember that a name is switched off, even when it is registered anew.
  const registered = await client.find(name, scope);
  if (registered) client.complete?.(registered);
  return { lines, registered };
}

async function addByCommand({ client, name, scope }: Target, add: string[], existing?: Registration): Promise<void> {
  const remove = existing && client.mustRemoveFirst && client.removeCommand?.(name, scope);
  if (remove) await runCommand(remove);
  await runCommand(add).catch(async (error) => {
    // Without the old entry, the next setup would not know of its --project limit.
    const former = serverOf(existing);
    const restore = remove && former && client.addCommand?.(name, former, scope);
    if (restore) await runCommand(restore).catch(() => log(`To put the old entry back: ${commandLine(restore)}`));
    throw error;
  });
}

/** Sees to what makes an agent use a registered server: permission to call its tools, and instructions that name its projects. */
export function introduce(
  target: Target,
  options: SetupOptions,
  registered: Registration | undefined,
  projects: MappedProject[] | undefined,
): { findings: Finding[]; advice: string[] } {
  const { id, client, name, server } = target;
  const again = setupAgainWords(id, options, server);
  const permissions = (): Finding[] => {
    if (options.trust) return trustTools(client, name, registered);
    return registered ? checkPermissions(client, name, registered, again) : [];
  };
  const findings = [...attempt(permissions), ...instruct(target, projects, options.instruct)];
  return { findings, advice: options.instruct ? [] : instructAdvice(target, ownCommand([...again, '--instruct'])) };
}
