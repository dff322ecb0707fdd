/** Starts a registered server as its client would, checks its answers and its index, and reports what it finds. */

import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { PREDATES_MASKS, predatesMasks } from '../../gate/analysis-revision.ts';
import { catchProblem, Problem } from '../../problem.ts';
import { DEFAULT_INDEX_NAME } from '../../store/location.ts';
import { readManifest } from '../../store/manifest-file.ts';
import { clipEnd } from '../../text/clip.ts';
import { describeProject } from '../../tools/render/content-lines.ts';
import { wordRemark } from '../../tools/render/remark-words.ts';
import { stateWords } from '../../tools/render/source-words.ts';
import { openIndex } from '../open-index.ts';
import { locationOf } from '../options.ts';
import { CLI_PATH, ownCommand } from '../shell.ts';
import type { Client, Registration } from './clients/client.ts';
import { type Finding, failure, ok, warning } from './findings.ts';
import { fileFlags, isWatching, type Launch, serveFlagsOf, serverFiles } from './launch.ts';
import { type Probe, ServerProbe } from './probe.ts';

const SHOWN_REPLY_BYTES = 100;

export function switchedOff({ title }: Client, registration?: Pick<Registration, 'howToEnable'>): Finding[] {
  return registration?.howToEnable ? [failure(`It is switched off in ${title}.`, registration.howToEnable)] : [];
}

/** Checks one registration from end to end. `registerAgain` is the next step for a command that does not start. */
export async function checkServer(
  client: Client,
  name: string,
  { launch, howToEnable, isFromRepository, isAwaited }: Omit<Registration, 'file'>,
  registerAgain: string,
): Promise<Finding[]> {
  if (howToEnable) return switchedOff(client, { howToEnable });
  if (!launch) return [warning('It has neither a command nor a URL, so it was not checked.', registerAgain)];
  if (isFromRepository && !isThisProgram(launch)) {
    const text = 'It was not started: it comes with this repository, and is not plainly this copy of project-index.';
    return [failure(text, registerAgain)];
  }
  const { config } = serveFlagsOf(launch);
  const missing = [launch.command, launch.args[0], config].find(
    (file) => file && isAbsolute(file) && !existsSync(file),
  );
  if (missing) return [failure(`${missing} does not exist.`, registerAgain)];

  const findings: Finding[] = [];
  const probe = new ServerProbe(launch);
  try {
    findings.push(await checkStartup(probe, isAwaited ? { title: client.title } : client, name));
    for await (const finding of checkAnswers(probe, launch)) findings.push(finding);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const log = probe.stderr.trim();
    const howToStart = log ? `Mend what it names, unless the command itself is wrong. ${registerAgain}` : registerAgain;
    findings.push(failure(`${error.message}\n${log}`.trim(), findings.length > 0 ? howToRebuild(launch) : howToStart));
  } finally {
    await probe.stop();
  }
  return [...findings, ...relativePaths(launch, registerAgain)];
}

export async function checkStartup(
  probe: Probe,
  { title, startupLimit }: Pick<Client, 'title' | 'startupLimit'>,
  name: string,
): Promise<Finding> {
  const started = performance.now();
  const tools = await probe.toolNames();
  if (!tools.includes('search_files')) throw new Problem(`It is another server, with the tools ${tools.join(', ')}.`);
  const ms = Math.round(performance.now() - started);
  return startupLimit && ms > startupLimit.ms
    ? warning(`tool list in ${ms} ms, too late for ${title}'s first request`, startupLimit.nextStep(name))
    : ok(`tool list in ${ms} ms`);
}

async function* checkAnswers(probe: ServerProbe, launch: Launch): AsyncGenerator<Finding> {
  const names = await probe.projectNames();
  // A build that had failed would have said so on stderr.
  if (names.length === 0 && isWatching(launch) && probe.stderr === '') {
    yield warning('The index is being built.', 'A client that keeps the server running lets it finish.');
    return;
  }
  const absent = serveFlagsOf(launch).projects.filter((name) => !names.includes(name.normalize('NFC')));
  const absences = absent.map((name) =>
    failure(
      `--project ${name} is not in the index.`,
      "Add that project, or correct --project in the server's command.",
    ),
  );
  try {
    // Fails with the server's own explanation if there is no index, or if its text cannot be read.
    await probe.call('search_files', { query: '\\S', mode: 'regex', limit: 1 });
  } catch (error) {
    // No rebuild would help a server that is limited to projects which its index never had.
    if (names.length === 0 && absent.length > 0 && isIndexReadable(launch)) return yield* absences;
    throw error;
  }
  if (names.length === 0) throw new Problem('It lists no project.');
  yield* await checkIndex(launch, names);
  yield* absences;
  yield await askQuestion(probe, names[0]);
}

export async function askQuestion(probe: Probe, project: string): Promise<Finding> {
  const query = `What is ${project}?`;
  const asked = performance.now();
  const [firstLine] = (await probe.call('search_files', { query, limit: 1 })).split('\n');
  const ms = Math.round(performance.now() - asked);
  return ok(`"${query}" answered in ${ms} ms: ${clipEnd(firstLine, SHOWN_REPLY_BYTES)}`);
}

function isThisProgram({ command, args, env }: Launch): boolean {
  return command === process.execPath && args[0] === CLI_PATH && args[1] === 'serve' && !Object.keys(env ?? {}).length;
}

function relativePaths(launch: Launch, nextStep: string): Finding[] {
  const { config, index = !config && serverFiles(launch).index ? DEFAULT_INDEX_NAME : undefined } =
    serveFlagsOf(launch);
  const script = /\.js$/.test(launch.args[0] ?? '') ? launch.args[0] : undefined;
  const relative = launch.cwd ? [] : [script, config, index].filter((path) => path && !isAbsolute(path));
  return relative.map((path) => warning(`${path} is relative, so it works only from one folder.`, nextStep));
}

/** How fresh each project that the server lists is. The facts come from its index, since a reply is only text. */
async function checkIndex(launch: Launch, names: string[]): Promise<Finding[]> {
  const { config, index } = serverFiles(launch);
  // `serve DIR...` keeps an index of its own up to date.
  if (!config && !index) return names.map(ok);
  const nextStep = howToRebuild(launch);
  const howToRestore = (root: string): string =>
    `Make ${root} readable again, or give the project its new root. ${nextStep}`;
  const access = await openIndex({ config, index, project: names });
  return access.withCall(undefined, async ({ searcher: { projects }, states }) => {
    const found = await states.checkProjects(projects);
    const findings = projects.map((project, at) => {
      const state = stateWords(found[at]);
      const text = `${project.name}  ${describeProject(project, state)}`;
      if (!state) return ok(text);
      return warning(text, found[at].state === 'unreachable' ? howToRestore(project.root) : nextStep);
    });
    const unread = found.flatMap((each) => {
      const cause = each.project?.stale;
      if (cause === undefined) return [];
      const { line } = wordRemark({ kind: 'stale', cause: 'unread by last build', projects: [each] });
      return warning(`${line}\n${cause}`, `Mend that. ${nextStep}`);
    });
    return [...findings, ...unread, ...(projects.some(predatesMasks) ? [warning(PREDATES_MASKS, nextStep)] : [])];
  });
}

function howToRebuild(launch: Launch): string {
  const flags = fileFlags(launch);
  if (flags.length === 0) return `Check that its folders can be read. "${ownCommand(['clean'])}" drops a cached index.`;
  // A build takes its rules from the config, or else from the index.
  if (serverFiles(launch).config || isIndexReadable(launch))
    return `Rebuild the index: ${ownCommand(['build', ...flags])}`;
  return `Build the index, giving its folders and rule flags: ${ownCommand(['build', ...flags, '--replace', 'DIR...'])}`;
}

function isIndexReadable(launch: Launch): boolean {
  const read = (): boolean => readManifest(locationOf(serverFiles(launch))) !== undefined;
  return fileFlags(launch).length > 0 && catchProblem(read, () => false);
}
