/** `setup CLIENT --url URL`: checks a shared server and registers it. Nothing is built on this machine. */
import { report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { hasRuleFlags } from '../options.ts';
import { checkRemote } from './check-remote.ts';
import { switchedOff } from './check-server.ts';
import type { Registration } from './clients/client.ts';
import { serverOf } from './clients/client.ts';
import { hasFailed, reportFindings } from './findings.ts';
import { introduce, register, show, targetOf } from './register.ts';
import { describeServer, type Remote, remoteOf } from './remote.ts';
import { makeFolderFor, withSetupLock } from './saved-config.ts';
import { type ClientId, type SetupOptions, setupWords } from './setup-options.ts';

/** Whether the arguments say what an index on this machine is to serve. */
export function choosesProjects(folders: string[], options: SetupOptions): boolean {
  return folders.length > 0 || hasRuleFlags(options) || [options.config, options.each, options.project].some(Boolean);
}

export async function setupUrl(id: ClientId, folders: string[], options: SetupOptions, url: string): Promise<void> {
  if (choosesProjects(folders, options)) {
    throw new UsageProblem('A shared server decides what it serves, so --url takes no folders, config or rule flags.');
  }
  const given = remoteOf({ ...options, url });
  // Were a token given in place of the name, it would be printed, and written to the client's settings.
  if (given.tokenEnv !== undefined && process.env[given.tokenEnv] === undefined) {
    throw new Problem('The variable that --token-env names is not set. Set it to your token, and give its name.');
  }
  // Wrong usage is refused before the lock is taken, which makes the data folder.
  const { client, name, scope } = targetOf(id, options, given);
  const choose = async (): Promise<Remote> => withEarlier(given, options, await client.find(name, scope));
  if (options.print) return show(targetOf(id, options, await choose()), options);

  const setup = setupWords(id, options);
  await withSetupLock(async (confirmLock) => {
    const remote = await choose();
    const { findings, projects } = await checkRemote(remote, { client, name, setup });
    if (hasFailed(findings)) {
      reportFindings(`Checking ${remote.url}`, findings);
      throw new Problem('Nothing was registered. To register it unchecked, add --print and use what that shows.');
    }
    confirmLock();
    const target = targetOf(id, options, remote);
    const { lines, registered } = await register(target);
    // By this folder, `doctor` and `--remove` know the name for one of ours.
    makeFolderFor(name);
    report([...lines, ...(client.note ? [client.note] : []), '']);
    reportFindings(`Checking ${remote.url}`, [...findings, ...switchedOff(client, registered)]);
    const mapped = projects?.map((name) => ({ name, facts: [] }));
    const agent = introduce(target, options, registered, mapped);
    reportFindings('For the agent', agent.findings);
    if (agent.advice.length > 0) report(agent.advice);
  });
}

/** A second setup keeps the token variable or client id that it does not mention. Another server gives way only to --replace. */
function withEarlier(given: Remote, { name, replace }: SetupOptions, existing?: Registration): Remote {
  if (!existing || replace) return given;
  const { remote, file } = existing;
  if (remote?.url === given.url) return given.tokenEnv || given.clientId ? given : remote;
  const former = serverOf(existing);
  throw new Problem(
    `"${name}" is already registered in ${file}, and not with ${given.url}${former ? `:\n  ${describeServer(former)}` : '.'}\n` +
      'Add --replace to replace it, or choose another --name to have both.',
  );
}
