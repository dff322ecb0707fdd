// The five real command-line clients, on the settings that setup writes, each with a scripted model.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { commandLine } from '../../src/cli/shell.ts';
import { home } from '../setup/home.ts';
import { SCOPE } from '../support/issuer.ts';
import { CLI, REPOSITORY } from '../support/sandbox.ts';
import { CODEX_CONFIG } from './codex.ts';
import { MODEL_URL, runOffline, SCRIPTED_MODEL } from './offline.ts';

const PROJECT_INDEX = commandLine(['node', CLI]);
const MODEL_ORIGIN = new URL(MODEL_URL).origin;
const PATIENT = { timeout: 300_000 };

const CALLS = [
  ['search_files', { query: '請求書の発行' }],
  ['read_file', { path: '店/README.md' }],
];
const ANSWERS = [expect.stringContaining('毎月25日です'), expect.stringContaining('Refunds take five days')];

const edit = (box, file, from, to) => box.write({ [file]: readFileSync(box.path(file), 'utf8').replace(from, to) });
const OPENCODE_FILE = 'home/.config/opencode/opencode.jsonc';

/** `asks` makes the client ask before a call, where it does not by default. */
const CLIENTS = {
  codex: {
    run: 'codex exec --skip-git-repo-check --ephemeral',
    files: { 'home/.codex/config.toml': CODEX_CONFIG, 'home/.codex/AGENTS.override.md': 'Be terse.\n' },
    // On a busy machine the server would miss the first request.
    registered: `sed -i '/^.mcp_servers.project-index.$/a required = true' ~/.codex/config.toml`,
    asks: (box) =>
      edit(box, 'home/.codex/config.toml', 'required = true', '$&\ndefault_tools_approval_mode = "prompt"'),
  },
  claude: {
    run: 'claude -p',
    files: { 'home/.claude/CLAUDE.md': 'Be terse.\n' },
    // Tool search is its default with the real API.
    env: { ANTHROPIC_BASE_URL: MODEL_ORIGIN, ANTHROPIC_API_KEY: 'mock', ENABLE_TOOL_SEARCH: 'true' },
    asks: () => {},
  },
  gemini: {
    run: 'gemini -m gemini-2.5-pro -p',
    files: {
      'home/.gemini/settings.json': '{ "security": { "auth": { "selectedType": "gemini-api-key" } } }',
      'home/.gemini/GEMINI.md': 'Be terse.\n',
    },
    env: { GOOGLE_GEMINI_BASE_URL: MODEL_ORIGIN, GEMINI_API_KEY: 'mock', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    asks: () => {},
    switchOff: `echo '{ "project-index": { "enabled": false } }' >~/.gemini/mcp-server-enablement.json`,
  },
  copilot: {
    run: 'copilot -p',
    files: { 'home/.copilot/copilot-instructions.md': 'Be terse.\n' },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: MODEL_URL,
      COPILOT_PROVIDER_WIRE_API: 'responses',
      COPILOT_MODEL: 'mock',
    },
    switchOff: 'copilot mcp disable project-index',
  },
  opencode: {
    run: 'opencode run',
    // It reads Claude Code's file while it has none of its own.
    files: { 'home/.claude/CLAUDE.md': 'Be terse.\n' },
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'mock/mock',
        provider: {
          mock: { npm: '@ai-sdk/openai', options: { baseURL: MODEL_URL, apiKey: 'mock' }, models: { mock: {} } },
        },
      }),
    },
    asks: (box) => edit(box, OPENCODE_FILE, '"mcp"', '"permission": { "*": "ask" }, $&'),
    switchOff: `sed -i 's/"type"/"enabled": false, &/' ~/.config/opencode/opencode.jsonc`,
  },
};

function shellOf(box, env = {}) {
  return (script, status = 0) => {
    const { stdout, stderr } = runOffline(box, script, { env, status });
    return stripVTControlCharacters(stdout + stderr);
  };
}

describe.each(Object.entries(CLIENTS))('%s', (id, { run, files, env, registered = '', asks, switchOff }) => {
  function prepare(token = {}) {
    const box = home({ ...files, 'calls.json': JSON.stringify(CALLS) });
    const sh = shellOf(box, { ...env, ...token });
    /** What the model is given in one headless run. */
    function ask(before = '') {
      const output = sh(`${before}\n${SCRIPTED_MODEL} ../calls.json ${run} 'Look it up.' >../seen.json || true`);
      const { firstRequest, results } = JSON.parse(readFileSync(box.path('seen.json'), 'utf8'));
      expect(firstRequest, output).toBeDefined();
      return { first: JSON.stringify(firstRequest), results: results.map((result) => JSON.stringify(result)) };
    }
    return { box, sh, ask };
  }

  test('a model hears of the projects in its first request, and gets its answers in a headless run', PATIENT, () => {
    const { box, sh, ask } = prepare();
    sh(`${PROJECT_INDEX} setup ${id} ../billing 店=../shop --instruct\n${registered}`);
    if (asks) {
      asks(box);
      expect(ask().results.join()).not.toContain('毎月25日です');
      expect(sh(`${PROJECT_INDEX} doctor ${id}`)).toMatch(/refuses them in a headless run\.\n.* --trust\n/);
    }
    expect(sh(`${PROJECT_INDEX} setup ${id} --trust && ${PROJECT_INDEX} doctor ${id}`)).not.toContain('headless');

    const { first, results } = ask();
    expect(results).toEqual(ANSWERS);
    expect(first, 'from the server').toMatch(/billing, 店/);
    expect(first, "the user's instructions and the block").toMatch(/Be terse\..*- `店`: markdown/);
    // Codex lists a skill without its description.
    expect(first, 'the skill').toMatch(/Look things up in the user|project-index\/SKILL\.md/);

    if (switchOff) expect(sh(`${switchOff}\n${PROJECT_INDEX} doctor ${id}`, 1)).toContain('It is switched off');
    sh(`${PROJECT_INDEX} setup ${id} --remove`);
    expect(sh(`${id} mcp list`)).not.toMatch(/project-index(?!-)/);
    for (const [file, text] of Object.entries(files).filter(([file]) => file.endsWith('.md'))) {
      expect(readFileSync(box.path(file), 'utf8')).toBe(text);
    }
    expect(['.agents', '.claude'].filter((at) => existsSync(box.path('home', at, 'skills/project-index')))).toEqual([]);
  });

  test('a model gets its answers from a shared server, with a token that is in no file', PATIENT, () => {
    const { box, sh, ask } = prepare({ TEAM_TOKEN: 'open-sesame-0451' });
    box.build('billing', '店=shop');
    const { results } = ask(`mkfifo ../log
      PROJECT_INDEX_TOKEN=$TEAM_TOKEN ${PROJECT_INDEX} serve --index ../index.json --http 8081 2>../log &
      exec 3<../log; read -r <&3
      ${PROJECT_INDEX} setup ${id} --url http://127.0.0.1:8081 --token-env TEAM_TOKEN --trust
      ${registered}
      ${PROJECT_INDEX} doctor ${id} >../doctor.txt`);
    expect(results).toEqual(ANSWERS);
    expect(readFileSync(box.path('doctor.txt'), 'utf8')).toMatch(/token in TEAM_TOKEN.*2 projects.*answered in/s);
    sh('grep -rl --exclude-dir=.cache "$TEAM_TOKEN" ~', 1);
    expect(sh(`${PROJECT_INDEX} setup ${id} --remove`)).toContain('Removed "project-index"');
  });

  test.runIf(['codex', 'claude', 'opencode'].includes(id))(
    'the command that setup names signs the user in',
    PATIENT,
    () => {
      const issuer = commandLine(
        ['node_modules/.bin/tsx', 'test/system/issuer-process.ts'].map((path) => join(REPOSITORY, path)),
      );
      const resource = 'http://127.0.0.1:8081/mcp';
      const oauth = {
        issuer: 'http://127.0.0.1:9000',
        resource,
        scopes: [SCOPE],
        groups: { 'billing-team': ['bill*'] },
      };
      const { box, ask } = prepare();
      box.build('billing', '店=shop').write({
        'team.json': JSON.stringify({ http: { oauth } }),
        'browser/xdg-open': `#!/bin/sh\nexec ${issuer} browse "$1"\n`,
      });
      chmodSync(box.path('browser/xdg-open'), 0o755);
      const { results } = ask(`until_there() { for attempt in $(seq 600); do $1 && return; sleep 0.1; done; exit 1; }
      ${issuer} serve ${resource} ../token >../issuer.log 2>&1 &
      until_there 'test -s ../token'
      ${PROJECT_INDEX} serve --index ../index.json --config ../team.json --http 8081 2>../server.log &
      until_there 'grep -qs Serving ../server.log'
      login=$(${PROJECT_INDEX} setup ${id} --url ${resource} --trust | sed -n 's/.*done so, run "\\([^"]*\\)".*/\\1/p')
      export BROWSER=$PWD/../browser/xdg-open PATH=$PWD/../browser:$PATH
      # Claude Code wants a terminal, whose input must not end.
      mkfifo ../keys; script -qec "$login" /dev/null <>../keys
      ${registered}`);
      expect(results).toEqual([ANSWERS[0], expect.not.stringContaining('Refunds take five days')]);
    },
  );
});

test('Claude Code connects as docs/http.md says, and shows what that page quotes for a missing or wrong token', () => {
  const page = readFileSync(join(REPOSITORY, 'docs/http.md'), 'utf8');
  const [add] = /^claude mcp add (.*\\\n)*.*/m.exec(page);
  const sh = shellOf(home({ 'home/.keep': '' }).build('shop'), { PROJECT_INDEX_TOKEN: 'right' });
  const output = sh(`mkfifo ../log
    ${PROJECT_INDEX} serve --index ../index.json --http 8081 2>../log &
    exec 3<../log; read -r <&3
    ${add}
    claude mcp list
    env -u PROJECT_INDEX_TOKEN claude mcp list
    claude mcp add --transport http bare http://127.0.0.1:8081/mcp
    claude mcp list`);
  expect(output).toMatch(/project-index: .* Connected/);
  const quoted = [
    ...page
      .split('### In Claude Code')[1]
      .split('\n#')[0]
      .matchAll(/^\| `(.*?)`/gm),
  ];
  expect(quoted).toHaveLength(3);
  for (const [, message] of quoted) expect(output).toContain(message);
});
