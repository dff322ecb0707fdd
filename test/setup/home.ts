import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { start } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

const PROJECTS = {
  'billing/README.md': '# Billing\n\n請求書の発行は毎月25日です。\n',
  'billing/hr/pay.md': 'salaries\n',
  'shop/README.md': '# Shop\n\nRefunds take five days.\n',
  'work/notes.md': 'A working repository.\n',
};

/** A sandbox with its own bin/ for a PATH, so that no test reaches the user's real clients. */
export function home(files = {}) {
  const box = sandbox({ ...PROJECTS, ...files });
  for (const name of Object.keys(box.env))
    if (/^(PATH$|CODEX_|CLAUDE_|GEMINI_|COPILOT_)/i.test(name)) delete box.env[name];
  const system = process.platform === 'win32' ? [dirname(process.env.ComSpec)] : [];
  box.env.PATH = [box.path('bin'), ...system].join(delimiter);
  return box;
}

/** Puts a command on the PATH that runs this script. */
export function installCommand(box, name, script, windowsNode = process.execPath) {
  box.write({
    [`bin/${name}.cjs`]: script,
    [`bin/${name}`]: `#!/bin/sh\nexec "${process.execPath}" "$0.cjs" "$@"\n`,
    [`bin/${name}.cmd`]: `@"${windowsNode}" "%~dp0${name}.cjs" %*\r\n`,
  });
  chmodSync(box.path('bin', name), 0o755);
}

/** As much of `codex mcp` as setup uses. test/system/setup.test.ts drives the real one. */
export const CODEX_STAND_IN = `
const fs = require('node:fs');
const [, action, name, , command, ...args] = process.argv.slice(2);
const file = __dirname + '/' + name + '.json';
if (action === 'add') {
  fs.writeFileSync(file, JSON.stringify({ enabled: true, transport: { type: 'stdio', command, args } }));
  fs.appendFileSync(__dirname + '/added.txt', name + '\\n');
} else if (action === 'remove') fs.rmSync(file);
else if (fs.existsSync(file)) console.log(fs.readFileSync(file, 'utf8'));
else {
  console.error("Error: No MCP server named '" + name + "' found.");
  process.exitCode = 1;
}`;

export function withCodex(files) {
  const box = home(files);
  installCommand(box, 'codex', CODEX_STAND_IN);
  return box;
}

/** The arguments of the first command of this program that a text advises. */
export function advisedIn(text) {
  const [, words] =
    /(?:project-index|node \S*cli\.js["']?) ((?:setup|build|status|doctor) .*?)(?:"(?: [a-z]|,|\.?$)|\]?$)/m.exec(
      text,
    ) ?? [];
  expect(words, text).toBeDefined();
  return words.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^["']|["']$/g, ''));
}

/** Starts a command, for a test that waits for its words. */
export function startAndListen(box, ...args) {
  const { output, done } = start(box, args);
  const all = () => output.stdout + output.stderr;
  return {
    says: (text) => expect.poll(all, { timeout: 60_000 }).toContain(text),
    async succeeds() {
      expect((await done).status, all()).toBe(0);
      return all();
    },
  };
}

export function codexEntry(box, name = 'project-index') {
  return JSON.parse(readFileSync(box.path('bin', `${name}.json`), 'utf8')).transport;
}

export function flagOf({ args }, flag) {
  return args[args.indexOf(flag) + 1];
}

export const registeredConfig = (box, name) => flagOf(codexEntry(box, name), '--config');

/** The projects that a report of `doctor`, or the project list, names. */
export function projectsIn(text) {
  return [...text.matchAll(/(\S+) {2}\d+ files?, /g)].map(([, name]) => name);
}

/** The projects that a registered server lists. */
export async function projectsOf(box, { args }) {
  const server = await box.connect(...args.slice(2));
  const list = await server.read();
  await server.client.close();
  return projectsIn(list);
}

export function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
  );
}
