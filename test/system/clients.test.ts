// The real Gemini CLI, Copilot CLI and opencode, on the settings that setup writes; and Claude Code over HTTP.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { commandLine } from '../../src/cli/shell.ts';
import { home } from '../setup/home.ts';
import { CLI, REPOSITORY } from '../support/sandbox.ts';
import { MODEL_URL, runOffline, SCRIPTED_MODEL } from './offline.ts';

const PROJECT_INDEX = commandLine(['node', CLI]);

function shellOf(box, env = {}) {
  return (script, status = 0) => {
    const { stdout, stderr } = runOffline(box, script, { env, status });
    return stripVTControlCharacters(stdout + stderr);
  };
}

/** Runs setup, and then the line that it prints to install the skill. */
function setUp(client, env) {
  const box = home({ 'home/.keep': '', 'calls.json': '[]' });
  const sh = shellOf(box, env);
  sh(/^ {2}mkdir .*/m.exec(sh(`${PROJECT_INDEX} setup ${client} ../billing 店=../shop`))[0]);
  const expectSwitchedOff = () => expect(sh(`${PROJECT_INDEX} doctor ${client}`, 1)).toContain('It is switched off');
  const expectRemoval = () => {
    sh(`${PROJECT_INDEX} setup ${client} --remove`);
    expect(sh(`${client} mcp list`)).not.toContain('project-index');
  };
  return { box, sh, expectSwitchedOff, expectRemoval };
}

test('Gemini CLI connects in a trusted folder, and finds the skill', () => {
  const { box, sh, expectSwitchedOff, expectRemoval } = setUp('gemini', { GEMINI_CLI_TRUST_WORKSPACE: 'true' });
  expect(sh('gemini mcp list')).toMatch(/project-index: .* Connected/);
  expect(sh('gemini skills list')).toContain('project-index [Enabled]');
  // Its own `mcp disable` finds no server in this version.
  box.write({ 'home/.gemini/mcp-server-enablement.json': '{ "project-index": { "enabled": false } }' });
  expect(sh('gemini mcp list')).toMatch(/project-index: .* Disabled/);
  expectSwitchedOff();
  expectRemoval();
});

test('Copilot CLI offers both tools to its model, and finds the skill', () => {
  const { sh, expectSwitchedOff, expectRemoval } = setUp('copilot', {
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: MODEL_URL,
    COPILOT_PROVIDER_WIRE_API: 'responses',
    COPILOT_MODEL: 'mock',
  });
  // Its `mcp list` starts no server.
  const requests = sh(`${SCRIPTED_MODEL} ../calls.json copilot -p 'Look it up.' 2>/dev/null`);
  const tools = JSON.parse(requests)[0].tools.map(({ name }) => name);
  expect(tools).toEqual(expect.arrayContaining(['project-index-search_files', 'project-index-read_file']));
  expect(sh('copilot skill list')).toContain('project-index - Look things up');
  sh('copilot mcp disable project-index');
  expectSwitchedOff();
  expectRemoval();
});

test('opencode connects, and finds the skill', () => {
  const { box, sh, expectSwitchedOff, expectRemoval } = setUp('opencode');
  expect(sh('opencode mcp list')).toContain('project-index connected');
  expect(sh('opencode debug skill')).toContain('"name": "project-index"');
  const file = 'home/.config/opencode/opencode.jsonc';
  box.write({ [file]: readFileSync(box.path(file), 'utf8').replace('"type"', '"enabled": false, "type"') });
  expect(sh('opencode mcp list')).toContain('project-index disabled');
  expectSwitchedOff();
  expectRemoval();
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
