import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';

export const CODEX = join(REPOSITORY, '.cache', 'codex', 'node_modules', '.bin', 'codex');
const MODEL_PORT = 18080;

const CONFIG = `model_provider = "mock"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"
analytics = { enabled = false }
feedback = { enabled = false }
otel = { metrics_exporter = "none" }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false, shell_snapshot = false }
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${MODEL_PORT}/v1"
wire_api = "responses"
`;

/**
 * Runs the real Codex in a network namespace that has only loopback, against a model that makes the given tool calls
 * in turn. `prepare` is a shell script that runs in there first, to register the server.
 * Returns the model's first request, and what it was told of each call.
 */
export function runCodex(box, prepare, calls, env = {}) {
  box.write({ 'home/.codex/config.toml': CONFIG, 'work/.keep': '', 'calls.json': JSON.stringify(calls) });
  const script = `set -e
    ip link set lo up
    ${prepare}
    node "$SCRIPTED_MODEL" ${MODEL_PORT} ../calls.json codex exec --skip-git-repo-check --ephemeral 'Look it up.'`;
  // In a PID namespace too, so that whatever `prepare` starts ends with it.
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    ['--net', '--pid', '--fork', '--kill-child', '--mount-proc', 'bash', '-c', script],
    {
      cwd: box.path('work'),
      env: {
        PATH: `${join(CODEX, '..')}:${join(process.execPath, '..')}:/usr/sbin:/usr/bin:/sbin:/bin`,
        HOME: box.path('home'),
        CODEX_HOME: box.path('home', '.codex'),
        SCRIPTED_MODEL: join(REPOSITORY, 'test', 'system', 'scripted-model.mjs'),
        ...env,
      },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      maxBuffer: 1 << 26,
      timeout: 100_000,
    },
  );
  expect(status, stderr).toBe(0);
  const requests = JSON.parse(stdout.trim().split('\n').at(-1));
  const outputs = requests.at(-1).input.filter(({ type }) => type?.endsWith('_output'));
  return { firstRequest: JSON.stringify(requests[0]), outputs: outputs.map(({ output }) => JSON.stringify(output)) };
}
