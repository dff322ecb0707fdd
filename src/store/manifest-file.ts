/** Reads and prints `index.json`, and says which versions of project-index can open or update one. */
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';
import { CURRENT_TOKENIZER, TOKENIZERS } from '../analysis/tokenizer.ts';
import { errorCode, Problem } from '../problem.ts';
import { upgradeFormat1Manifest } from './format-1.ts';
import { FORMAT_NAME, FORMAT_VERSION, type IndexLocation, looksLikeManifest } from './location.ts';
import { type Manifest, manifestSchema, type TreeRecord } from './manifest.ts';

/** A manifest of ours that this version cannot use. A build that is told all the rules anew may replace it. */
export class UnusableManifest extends Problem {}

const START_AFRESH = 'build it afresh from its config, or with "project-index build --replace DIR..." and its rules';

/** Changes whenever the manifest does. Undefined if the file cannot be found, and reading it will then say why. */
export function statManifest(location: IndexLocation): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(location.manifest);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

/** Undefined if there is none yet. Throws if the file is not ours. */
export function readManifestText(location: IndexLocation): string | undefined {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(location.manifest));
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return undefined;
    throw new Problem(`The index cannot be read (${code}). Check that --index names a file that you may read.`);
  }
  if (!looksLikeManifest(text)) {
    throw new Problem(
      'The index file was not written by project-index, so it is left alone. Move it away, or name another with --index.',
    );
  }
  return text;
}

/** Undefined if there is none yet. */
export function readManifest(location: IndexLocation): Manifest | undefined {
  const text = readManifestText(location);
  if (text === undefined) return undefined;
  let json: Record<string, unknown>;
  try {
    json = JSON.parse(text);
  } catch {
    throw new UnusableManifest(`The index is damaged: its JSON is cut short or broken. To mend it, ${START_AFRESH}.`);
  }
  const { version, tokenizer } = json;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw tooNew(`has format version ${version}, and this project-index reads up to ${FORMAT_VERSION}`);
  }
  if (typeof tokenizer === 'string' && !TOKENIZERS.has(tokenizer)) {
    throw tooNew('was built with a tokenizer that this project-index does not have');
  }
  const parsed = manifestSchema.safeParse(version === 1 ? upgradeFormat1Manifest(json) : json, { jitless: true });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new UnusableManifest(`The index is damaged: ${[...path, message].join(': ')}. To mend it, ${START_AFRESH}.`);
}

/** The newest `oldestWriter` that this build can update. */
const WRITER_VERSION = 3;

/** An index asks for a newer writer only if it records a rule that an older one would drop. */
export function oldestWriterFor(projects: readonly TreeRecord[]): number {
  return projects.some(({ rules, host }) => rules.history === 'all' || rules.installed || host)
    ? WRITER_VERSION
    : FORMAT_VERSION;
}

/** For a build, which also refuses an index that it could read but not carry on. */
export function readManifestToUpdate(location: IndexLocation): Manifest | undefined {
  const found = readManifest(location);
  if (found && found.oldestWriter > WRITER_VERSION) {
    throw tooNew('records settings of a newer project-index, which a build by this one would lose');
  }
  return found;
}

/** Whether a build may keep its shards, or copy terms out of them. */
export function isCurrentFormat({ version, tokenizer }: Manifest): boolean {
  return version === FORMAT_VERSION && tokenizer === CURRENT_TOKENIZER;
}

function tooNew(cause: string): UnusableManifest {
  return new UnusableManifest(`The index ${cause}. Upgrade project-index, or ${START_AFRESH}.`);
}

/** The keys before `projects` are the manifest's head. They hold all that a server needs for its tool list. */
const END_OF_HEAD = ',\n\t"projects": [';
/** Room for the names of over 10,000 projects. */
const MAX_HEAD_BYTES = 512 * 1024;

const head = z.object({
  format: z.literal(FORMAT_NAME),
  version: z.int().max(FORMAT_VERSION),
  projectNames: z.array(z.string()),
  japaneseDocs: z.array(z.string()),
});

export function manifestText({ format, projects, hiddenProjects, shards, ...rest }: Manifest): string {
  const projectNames = projects.map(({ name }) => name);
  return `${JSON.stringify({ format, ...rest, projectNames, projects, hiddenProjects, shards }, null, '\t')}\n`;
}

/** Undefined if the file has no head as a build writes it. Reading all of it will then give the projects, or the cause. */
export function readManifestHead({ manifest }: IndexLocation): { name: string; japaneseDocs: boolean }[] | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(manifest, 'r');
    const buffer = Buffer.allocUnsafe(MAX_HEAD_BYTES);
    const start = buffer.subarray(0, readSync(descriptor, buffer));
    const json = JSON.parse(`${start.toString('utf8', 0, start.indexOf(END_OF_HEAD))}}`);
    const { projectNames, japaneseDocs } = head.parse(json, { jitless: true });
    const japanese = new Set(japaneseDocs);
    return projectNames.map((name) => ({ name, japaneseDocs: japanese.has(name) }));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
