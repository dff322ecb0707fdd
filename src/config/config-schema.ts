/** The settings that a config may have. The JSON Schema that editors use is made from these. */
import * as z from 'zod';
import { globProblem } from '../gate/globs.ts';
import { patternProblem } from '../gate/secrets/project-patterns.ts';
import { DEFAULT_REPLY_BYTES, MAX_FILE_BYTES, MIN_REPLY_BYTES } from '../limits.ts';
import { FILES_MODES, MAX_HISTORY } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { encodingNamed } from '../text/decode.ts';
import { hasControls } from '../text/printable.ts';
import { nameProblem, refProblem, signInUrlProblem, urlProblem } from './user-input.ts';

/** A URL may hold a secret, so it is not repeated. */
const unnamedUrl = (): string => 'the URL';

function checked(
  problemOf: (value: string) => string | undefined,
  nameOf: (value: string) => string = JSON.stringify,
): z.ZodString {
  return z.string().superRefine((value, context) => {
    const problem = problemOf(value);
    if (problem) context.addIssue(`${nameOf(value)} ${problem}`);
  });
}

function encodingProblem(label: string): string | undefined {
  if (encodingNamed(label)) return undefined;
  return 'is not an encoding name. Use one such as utf-8, utf-16le, shift_jis (for CP932), euc-jp or windows-1252';
}

function rootProblem(root: string): string | undefined {
  if (root.trim() === '') return 'is empty';
  return hasControls(root) ? 'has a control character. In JSON, write each backslash twice, or use /' : undefined;
}

function hostNameProblem(name: string): string | undefined {
  const isName = /^([\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])$/i.test(name);
  return isName ? undefined : 'is not a host name. Write one such as index.example.com, with no scheme, port or *';
}

const root = checked(
  (value) => (isGitUrl(value) ? urlProblem(value) : rootProblem(value)),
  (value) => (isGitUrl(value) ? unnamedUrl() : JSON.stringify(value)),
);
const globs = z.array(checked(globProblem)).optional();
const encoding = checked(encodingProblem);
const size = z.int().min(1).max(MAX_FILE_BYTES).optional();

const HISTORY_FORMS = 'must be a number of commits, or "all"';

const project = z.strictObject({
  root: root
    .optional()
    .describe(
      "The folder or bare repository to index, relative to this file, or a git URL. Without it, these are the settings of a host's repository of this name.",
    ),
  description: z.string().max(500).optional().describe('What the project is, in a line. The agent sees it.'),
  include: globs.describe('Serve only what these globs match. Default: everything.'),
  exclude: globs.describe('Never serve what these globs match. One without a / matches at any depth.'),
  files: z
    .enum(FILES_MODES)
    .optional()
    .describe("Which files are admitted: git's tracked ones (the default in a repository), unignored ones, or all."),
  encoding: z
    .union([encoding, z.record(checked(globProblem), encoding)])
    .optional()
    .describe('An encoding name, or globs to names. Default: the encoding is recognised.'),
  maxFileBytes: size.describe('Larger text files are skipped. Default: 2 MiB.'),
  maxDocumentBytes: size.describe('Larger Office, PDF, notebook and draw.io files are skipped. Default: 32 MiB.'),
  comments: z
    .boolean()
    .optional()
    .describe('Serve the comments in Office and PDF files, without their authors. Default: they are only counted.'),
  mask: z
    .array(checked((pattern) => patternProblem(pattern)?.replace(/^/, 'is not a valid pattern: ')))
    .optional()
    .describe('More RE2 patterns to mask. With a capture group, only the first group is masked.'),
  allow: globs.describe('Serve these in spite of a sensitive name.'),
  ref: checked(refProblem)
    .optional()
    .describe(
      'A branch, tag or commit to serve instead of the working tree. Default for a bare repository or a URL: HEAD.',
    ),
  versions: z
    .array(checked(refProblem))
    .optional()
    .describe('Globs of tags or branches to serve too, as NAME@REF. Each takes its 10 newest matches.'),
  history: z
    .union([z.int(HISTORY_FORMS).min(0).max(MAX_HISTORY), z.literal('all', HISTORY_FORMS)])
    .optional()
    .describe(
      'Serve this many of the last commits\' messages, as NAME@history. "all" also serves every past commit\'s files and patch, read from git when they are asked for. Default: 0.',
    ),
  installed: z
    .boolean()
    .optional()
    .describe(
      "Serve the installed source of the packages that its manifests and lock files name, as NAME@deps/PACKAGE: from node_modules, vendor, a virtual environment, and this user's Go, Cargo, Maven and Gradle caches. Default: false.",
    ),
});

const defaults = project.omit({ root: true, description: true });

const tokenVariable = z
  .string()
  // The message leaves the value out, since it may be the token itself.
  .regex(
    /^[A-Z_][A-Z0-9_]*$/,
    'must name an environment variable, in capitals. The token itself goes in that variable',
  );

/** The result does not repeat the URL, since it may hold a secret. */
function hostUrlProblem(url: string): string | undefined {
  if (!/^https?:\/\/[^\s\\]+$/i.test(url) || !URL.canParse(url)) return 'is not one such as https://git.example.com';
  if (/[@?#]/.test(url)) return 'has a user name, a password, a ? or a # in it. Name a token with tokenEnv';
  const isApi = /\/api\/v\d+\/*$|\/\/api\.github\.com\b/i.test(url);
  return isApi ? "is that of the API. Give the site's own, such as https://github.com" : undefined;
}

function ownerProblem(owner: string): string | undefined {
  const isPath = owner.split('/').every((step) => /^[\w.-]+$/.test(step) && !/^\.+$/.test(step));
  return isPath ? undefined : 'is not an organisation or a group as its URL spells it, such as shop';
}

const host = z
  .strictObject({
    kind: z.enum(['github', 'gitlab', 'gitea']).describe('github is also GitHub Enterprise.'),
    url: checked(hostUrlProblem, unnamedUrl).describe(
      "The site's address, such as https://github.com or https://git.example.com.",
    ),
    owner: checked(ownerProblem).describe("The organisation, or the GitLab group's full path. Subgroups are included."),
    tokenEnv: tokenVariable.optional().describe('The environment variable that holds a token for this host.'),
    prefix: checked((prefix) => nameProblem(`${prefix}x`))
      .optional()
      .describe('Stands before the name of each project, as in "shop.".'),
    include: globs.describe('Only the repositories whose path below the owner these globs match. Default: all.'),
    exclude: globs.describe('Never the repositories that these globs match. One without a / matches at any depth.'),
    forks: z.boolean().optional().describe('Index forks too. Default: false.'),
    archived: z.boolean().optional().describe('Index archived repositories too. Default: false.'),
    private: z.boolean().optional().describe('Index private and internal repositories too. Default: false.'),
  })
  .refine(({ kind, owner }) => kind === 'gitlab' || !owner.includes('/'), {
    path: ['owner'],
    error: 'has a /, but only GitLab has subgroups. To choose repositories, use include',
  });

const hostNames = z.array(checked(hostNameProblem)).default([]);

const token = z.strictObject({
  env: tokenVariable.describe('The environment variable that holds the token.'),
  projects: z.array(checked(nameProblem)).min(1, 'lists no project').describe('The only projects that it may see.'),
});

const signInUrl = checked(
  (url) => signInUrlProblem(url) ?? (/[?#]/.test(url) ? 'has a ? or a #. Leave that part out' : undefined),
  unnamedUrl,
);

function projectPatternProblem(pattern: string): string | undefined {
  return pattern.startsWith('!') ? 'is negated. List what the group may see' : nameProblem(pattern);
}

const oauth = z.strictObject({
  issuer: signInUrl.describe("The authorization server, exactly as its tokens' iss claim spells it."),
  resource: signInUrl.describe("This server's /mcp URL as clients reach it. A token's aud claim must hold it."),
  groups: z
    .record(z.string(), z.array(checked(projectPatternProblem)).min(1, 'lists no project'))
    .refine((groups) => Object.keys(groups).length > 0, 'lists no group, so nobody would see anything')
    .describe('The projects that each group may see. In a name, * is any text. The group * is any signed-in user.'),
  groupsClaim: z
    .string()
    .min(1, 'is empty')
    .default('groups')
    .describe("The token's claim that lists the user's groups. A nested one has dots, as in realm_access.roles."),
  scopes: z
    .array(z.string().regex(/^[!#-[\]-~]+$/, 'must be one scope, with no space or quotation mark'))
    .default([])
    .describe('The scopes that clients are told to ask the issuer for. They grant nothing here.'),
  clientId: z
    .string()
    .min(1, 'is empty')
    .optional()
    .describe('A public client at the issuer, with which the web page signs in. Default: the page asks for a token.'),
});

const http = z.strictObject({
  oauth: oauth.optional().describe('Accept the access tokens of an OAuth 2.1 or OpenID Connect issuer.'),
  tokens: z
    .array(token)
    .default([])
    .describe('Bearer tokens beside PROJECT_INDEX_TOKEN, each limited to some projects.'),
  allowedHosts: hostNames.describe(
    "The names by which clients reach the server, beside loopback's and its own address.",
  ),
  allowedOrigins: hostNames.describe('The host names of web pages that may call the server, beside loopback.'),
});

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    projects: z
      .record(checked(nameProblem), project)
      .refine((projects) => Object.keys(projects).length > 0, 'lists no project')
      .optional()
      .describe('The projects, by the name that opens their paths. A config that is only for serve --http needs none.'),
    hosts: z
      .array(host)
      .min(1, 'lists no host')
      .optional()
      .describe('Organisations on GitHub, GitLab or Gitea. Each build makes a project of each of their repositories.'),
    defaults: defaults
      .optional()
      .describe("The settings of every project. A project's own replace them, except that exclude and mask add."),
    http: http.optional().describe('Settings for serve --http.'),
    maxReplyBytes: z
      .int()
      .min(MIN_REPLY_BYTES)
      .max(1_000_000)
      .optional()
      .describe(`The most UTF-8 bytes in one reply. Default: ${DEFAULT_REPLY_BYTES}.`),
  })
  .refine(({ projects, hosts, http }) => projects ?? hosts ?? http, { path: ['projects'], error: 'is missing' })
  .superRefine(({ projects = {}, hosts }, context) => {
    for (const [name, { root }] of Object.entries(hosts ? {} : projects)) {
      if (root === undefined)
        context.addIssue({ code: 'custom', path: ['projects', name, 'root'], message: 'is missing' });
    }
  });

export type RuleSettings = z.infer<typeof defaults>;
export type HostSettings = z.infer<typeof host>;
export type OAuthSettings = z.infer<typeof oauth>;

export const SETTING_NAMES = {
  top: Object.keys(configSchema.shape),
  project: Object.keys(project.shape),
  defaults: Object.keys(defaults.shape),
  host: Object.keys(host.shape),
  http: Object.keys(http.shape),
  token: Object.keys(token.shape),
  oauth: Object.keys(oauth.shape),
};
