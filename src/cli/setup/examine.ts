import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { PREDATES_MASKS, predatesMasks } from '../../indexer/analysis-revision.ts';
import { report } from '../../log.ts';
import { Problem } from '../../problem.ts';
import { readManifest } from '../../store/manifest.ts';
import { locationOf } from '../options.ts';
import { CLI_PATH, commandLine } from '../shell.ts';
import { type Launch, pinnedBy } from './launch.ts';
import { Probe } from './probe.ts';
import type { Client, Registration } from './registration.ts';

export interface Finding {
  verdict: 'ok' | 'warning' | 'FAILED';
  text: string;
  cure?: string;
}

const ok = (text: string): Finding => ({ verdict: 'ok', text });
const warning = (text: string, cure: string): Finding => ({ verdict: 'warning', text, cure });
export const failure = (text: string, cure?: string): Finding => ({ verdict: 'FAILED', text, cure });

/** Prints them, and sets the exit status. */
export function reportFindings(heading: string, findings: readonly Finding[]): void {
  const row = (label: string, text: string): string => `  ${label.padEnd(9)}${text.replaceAll('\n', '\n'.padEnd(12))}`;
  const rows = findings.flatMap(({ verdict, text, cure }) => [
    row(verdict, text),
    ...(cure ? [row('cure', cure)] : []),
  ]);
  report([heading, ...rows]);
  if (findings.some(({ verdict }) => verdict === 'FAILED')) process.exitCode = 1;
}

/** Checks one registration from end to end. `registerAgain` is the cure for a command that does not start. */
export async function examine(
  client: Client,
  name: string,
  { launch, place, disabled, isForeign }: Registration,
  registerAgain: string,
): Promise<Finding[]> {
  if (disabled) return [failure('It is switched off.', `Remove "enabled = false" from its entry in ${place}.`)];
  if (!launch) return [warning('It has no command to start, so it was not checked.', 'For a URL, ask in the client.')];
  if (isForeign && !isThisProgram(launch)) {
    const text = 'It was not started: it comes with this repository, and is not plainly this copy of project-index.';
    return [failure(text, registerAgain)];
  }
  const { config } = pinnedBy(launch);
  const missing = [launch.command, launch.args[0], config].find(
    (file) => file && isAbsolute(file) && !existsSync(file),
  );
  if (missing) return [failure(`${missing} no longer exists.`, registerAgain)];

  const findings: Finding[] = [];
  const started = performance.now();
  const probe = new Probe(launch);
  let cure = registerAgain;
  try {
    const tools = await probe.toolNames();
    if (!tools.includes('search_files')) throw new Problem(`It is another server, with the tools ${tools.join(', ')}.`);
    const ms = Math.round(performance.now() - started);
    const { patience } = client;
    findings.push(
      patience && ms > patience.ms
        ? warning(`tool list in ${ms} ms, too late for ${client.title}'s first request`, patience.cure(name))
        : ok(`tool list in ${ms} ms`),
    );
    cure = refreshCure(launch);
    for await (const finding of questions(probe, launch)) findings.push(finding);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // The server's own errors name their cure.
    const isExplained = findings.length === 0 && /^error: /m.test(probe.stderr);
    const text = [error.message, probe.stderr.trim()].filter(Boolean).join('\n');
    if (/is being built/.test(error.message)) findings.push(warning(text, 'Let a client or "build" finish the index.'));
    else findings.push(failure(text, isExplained ? `Mend what it names. Failing that: ${cure}` : cure));
  } finally {
    await probe.stop();
  }
  return [...findings, ...oldMasks(launch), ...relativePaths(launch, registerAgain)];
}

async function* questions(probe: Probe, launch: Launch): AsyncGenerator<Finding> {
  const [, ...lines] = (await probe.call('read_file', {})).split('\n');
  const projects = lines.filter((line) => !line.startsWith('['));
  if (projects.length === 0) throw new Problem(`It lists no project: ${lines.join(' ')}`);
  // A line ends with the index's age, unless the checkout has moved on or is out of reach.
  for (const line of projects) yield /(ago|now)\)$/.test(line) ? ok(line) : warning(line, refreshCure(launch));
  for (const line of lines.filter((line) => line.startsWith('[stale'))) yield warning(line, refreshCure(launch));
  const names = projects.map((line) => line.split('  ')[0]);
  const isWhole = !lines.some((line) => line.startsWith('[more'));
  for (const name of pinnedBy(launch).projects.filter((name) => isWhole && !names.includes(name))) {
    yield failure(`--project ${name} is not in the index.`, 'Add that project, or run setup with the right --project.');
  }

  const query = `What is ${names[0]}?`;
  const asked = performance.now();
  const ranked = await probe.call('search_files', { query, limit: 1 });
  const ms = Math.round(performance.now() - asked);
  // A project need not mention its own name. Any line at all shows that the stored text can be read.
  const reply = ranked.startsWith('[')
    ? await probe.call('search_files', { query: '\\S', mode: 'regex', limit: 1 })
    : ranked;
  if (reply.startsWith('[')) throw new Problem(`A search for any text found none: ${reply}`);
  yield ok(`"${query}" answered in ${ms} ms${reply === ranked ? `: ${reply.split('\n')[0]}` : ', with no hit'}`);
}

function isThisProgram({ command, args, env }: Launch): boolean {
  return command === process.execPath && args[0] === CLI_PATH && args[1] === 'serve' && !Object.keys(env ?? {}).length;
}

function refreshCure(launch: Launch): string {
  const { config, index } = pinnedBy(launch);
  if (!config && !index) return 'Check that its folders can be read. "project-index clean" drops a cached index.';
  const flags = Object.entries({ config, index }).flatMap(([flag, file]) =>
    file ? [`--${flag}`, resolve(launch.cwd ?? '.', file)] : [],
  );
  return `Rebuild the index: ${commandLine(['project-index', 'build', ...flags])}`;
}

/** Asked after the probe, since a watching server builds such an index again as it starts. */
function oldMasks(launch: Launch): Finding[] {
  const pinned = pinnedBy(launch);
  const [config, index] = [pinned.config, pinned.index].map((file) => file && resolve(launch.cwd ?? '.', file));
  try {
    const isOld = (config ?? index) && readManifest(locationOf({ config, index }))?.projects.some(predatesMasks);
    return isOld ? [warning(PREDATES_MASKS, refreshCure(launch))] : [];
  } catch (error) {
    // The probe has reported an index that cannot be read.
    if (error instanceof Problem) return [];
    throw error;
  }
}

function relativePaths(launch: Launch, cure: string): Finding[] {
  const { config, index } = pinnedBy(launch);
  const script = /\.js$/.test(launch.args[0] ?? '') ? launch.args[0] : undefined;
  const relative = launch.cwd ? [] : [script, config, index].filter((path) => path && !isAbsolute(path));
  return relative.map((path) => warning(`${path} is relative, so it works only from one folder.`, cure));
}
