import { MODEL_URL, runOffline, SCRIPTED_MODEL } from './offline.ts';

export const CODEX_CONFIG = `model_provider = "mock"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
mcp_oauth_credentials_store = "file"
analytics = { enabled = false }
feedback = { enabled = false }
otel = { metrics_exporter = "none" }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false, shell_snapshot = false }
[model_providers.mock]
name = "mock"
base_url = "${MODEL_URL}"
wire_api = "responses"
`;

/**
 * Runs the real Codex offline, against a model that makes the given tool calls in turn. `prepare` is a shell script
 * that runs first, to register the server.
 * Returns the model's first request, and what it was told of each call.
 */
export function runCodex(box, prepare, calls, env = {}) {
  box.write({ 'home/.codex/config.toml': CODEX_CONFIG, 'work/.keep': '', 'calls.json': JSON.stringify(calls) });
  const script = `${prepare}
    ${SCRIPTED_MODEL} ../calls.json codex exec --skip-git-repo-check --ephemeral 'Look it up.'`;
  const { stdout } = runOffline(box, script, { env });
  const { firstRequest, results } = JSON.parse(stdout.trim().split('\n').at(-1));
  return { firstRequest: JSON.stringify(firstRequest), outputs: results.map((result) => JSON.stringify(result)) };
}
