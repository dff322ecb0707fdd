import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { commandLine } from '../../src/cli/shell.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const MODEL_PORT = '18080';
export const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}/v1`;
/** A command that takes a file of tool calls, and the client to run meanwhile. */
export const SCRIPTED_MODEL = commandLine(['node', join(REPOSITORY, 'test/system/scripted-model.mjs'), MODEL_PORT]);

const CLIENT_FOLDERS = [
  ...['codex', 'claude', 'gemini', 'copilot'].map((client) => `${client}/node_modules/.bin`),
  'opencode/node_modules/opencode-linux-x64-baseline/bin',
].map((folder) => join(REPOSITORY, '.cache', folder));

/**
 * Runs a shell script that has the real clients on its PATH, the sandbox's home, and no network but loopback.
 * It has a PID namespace too, so that whatever it starts ends with it.
 */
export function runOffline(box, script, { folder = 'work', env = {}, status = 0 } = {}) {
  const namespaces = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const outcome = spawnSync('unshare', [...namespaces, 'bash', '-ec', `ip link set lo up\n${script}`], {
    cwd: box.path(folder),
    env: {
      PATH: [...CLIENT_FOLDERS, dirname(process.execPath), '/usr/sbin', '/usr/bin', '/sbin', '/bin'].join(':'),
      HOME: box.path('home'),
      ...env,
    },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 1 << 26,
    timeout: 100_000,
  });
  expect(outcome.status, outcome.stdout + outcome.stderr).toBe(status);
  return outcome;
}
