/** Reads a config file, and explains each mistake in it with its line and column. */
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type * as z from 'zod';
import { errorCode, Problem } from '../problem.ts';
import type { ProjectSpec, Rules } from '../store/rules.ts';
import { decodeText } from '../text/decode.ts';
import { configSchema, type HostSettings, type RuleSettings, SETTING_NAMES } from './config-schema.ts';
import { resolveRoot } from './user-input.ts';

export type Config = Omit<z.infer<typeof configSchema>, 'projects' | 'hosts'> & {
  /** Those that have a root. */
  projects: ProjectSpec[];
  hosts?: Host[];
  /** The file that it was read from, and what that held then. */
  source?: ConfigSource;
};

/** A project's settings, with the defaults in them. */
type ProjectSettings = Omit<ProjectSpec, 'name' | 'root'>;

/** Its `url` has no `/` at the end. */
export interface Host extends HostSettings {
  /** Where the config has it, as `file:line:column: hosts.0`. */
  place: string;
  /** The entries of `projects` that have no root, by name. All hosts share them. */
  entries: ReadonlyMap<string, ProjectSettings>;
  /** The settings of a repository that has no entry. */
  defaults: ProjectSettings;
}

interface ConfigSource {
  file: string;
  /** Absent if it could not be read. */
  bytes?: Buffer;
}

export function readConfigSource(file: string): ConfigSource {
  try {
    return { file, bytes: readFileSync(file) };
  } catch {
    return { file };
  }
}

export function hasChanged({ file, bytes }: ConfigSource): boolean {
  return !isDeepStrictEqual(readConfigSource(file).bytes, bytes);
}

export function readConfig(file: string): Config {
  const bytes = readBytes(file);
  const text = decodeText(bytes);
  const placeOf = (offset: number): string => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return `${file}:${lines.length}:${lines[lines.length - 1].length + 1}`;
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors.length > 0 || !tree)
    throw new Problem(`${placeOf(errors[0]?.offset ?? 0)}: ${syntaxAdvice(errors[0], text)}`);
  const repeated = repeatedKey(tree);
  if (repeated) {
    throw new Problem(`${placeOf(repeated.offset)}: "${repeated.value}" is given twice. Rename or remove one of them.`);
  }
  const placeAt = (path: PropertyKey[]): string => {
    const node = findNodeAtLocation(
      tree,
      path.map((step) => (typeof step === 'number' ? step : String(step))),
    );
    return node ? placeOf(node.offset) : placeAt(path.slice(0, -1));
  };

  const parsed = configSchema.safeParse(getNodeValue(tree), { reportInput: true });
  if (!parsed.success) {
    const lines = parsed.error.issues.flatMap(explain).map(([path, cause]) => {
      return `${placeAt(path)}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${cause}.`;
    });
    throw new Problem(lines.join('\n'));
  }
  const folder = dirname(resolve(file));
  const { defaults } = parsed.data;
  const projects: ProjectSpec[] = [];
  const entries = new Map<string, ProjectSettings>();
  for (const [given, { root, description, ...own }] of Object.entries(parsed.data.projects ?? {})) {
    const name = given.normalize('NFC');
    const settings = { description, ...withDefaults(own, defaults), origin: placeAt(['projects', given, 'root']) };
    if (root === undefined) entries.set(name, settings);
    else {
      projects.push({
        name,
        // Looks at the disk, which a server must not wait for, and may not be allowed to.
        get root() {
          return resolveRoot(root, folder);
        },
        ...settings,
      });
    }
  }
  const hosts = parsed.data.hosts?.map((host, at) => ({
    ...host,
    url: new URL(host.url).href.replace(/\/+$/, ''),
    place: `${placeAt(['hosts', at])}: hosts.${at}`,
    entries,
    defaults: withDefaults({}, defaults),
  }));
  // A pipe, as in `--config <(…)`, can be read only once.
  return { ...parsed.data, projects, hosts, source: statSync(file).isFile() ? { file, bytes } : undefined };
}

function withDefaults(own: RuleSettings, defaults: RuleSettings = {}): ProjectSettings {
  const both = (key: 'exclude' | 'mask'): string[] => [...new Set([...(defaults[key] ?? []), ...(own[key] ?? [])])];
  const { include = [], allow = [], ...rest } = { ...defaults, ...own };
  const rules: Rules = { ...rest, include, exclude: both('exclude'), allow, mask: both('mask') };
  return { rules, hasDefaultVersions: own.versions === undefined && defaults.versions !== undefined };
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Problem(`The config ${file} cannot be read (${errorCode(error)}). Check the path given to --config.`);
  }
}

function syntaxAdvice(error: ParseError | undefined, text: string): string {
  const code = error ? printParseErrorCode(error.error) : 'ValueExpected';
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') {
    return 'a lone backslash. In JSON, write "C:\\\\work" or "C:/work".';
  }
  const cause = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  const character = text.codePointAt(error?.offset ?? 0) ?? 0;
  const stray =
    character > 0x7f ? ` at "${String.fromCodePoint(character)}" (U+${character.toString(16).toUpperCase()})` : '';
  return `not valid JSON: ${cause}${stray}. A config looks like { "projects": { "billing": { "root": "../billing" } } }.`;
}

/** JSON itself lets the later of two keys win, which could drop a project or an exclusion in silence. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.size === seen.add(String(key.value).normalize('NFC')).size) return key;
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

function explain(issue: z.core.$ZodIssue): [path: PropertyKey[], cause: string][] {
  if (issue.code === 'unrecognized_keys') {
    const { top, project, http, token, oauth, defaults, host } = SETTING_NAMES;
    const inHttp = issue.path.length === 1 ? http : issue.path[1] === 'oauth' ? oauth : token;
    const known = { http: inHttp, projects: project, defaults, hosts: host }[String(issue.path[0])] ?? top;
    const advice = `. The settings here are ${known.join(', ')}`;
    return issue.keys.map((key) => [[...issue.path, key], `no such setting${advice}`]);
  }
  if (issue.code === 'invalid_union') {
    // The branch that is of the right type knows what is wrong.
    const branch =
      issue.errors.find(([{ code, path }]) => code !== 'invalid_type' || path.length > 0) ?? issue.errors[0];
    return branch.flatMap((inner) => explain({ ...inner, path: [...issue.path, ...inner.path] }));
  }
  if (issue.code === 'invalid_key') return [[issue.path, issue.issues[0].message]];
  if (issue.code === 'invalid_type' && issue.input === undefined) return [[issue.path, 'is missing']];
  return [[issue.path, issue.message]];
}
