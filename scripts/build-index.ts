/** `npm run build-index -- ARGS` is `project-index build ARGS`, from the folder where it was typed. */
import { existsSync } from 'node:fs';

/** Without `--`, npm keeps our flags for itself, and leaves these traces. `--include` is npm's own and leaves none. */
const TRACES = {
  npm_config_exclude: '--exclude',
  npm_config_index: '--index',
  npm_config_config: '--config',
  npm_config_untracked: '--untracked',
  npm_config_ignore: '--no-ignore',
  npm_config_replace: '--replace',
  npm_config_dry_run: '--dry-run',
};

const args = process.argv.slice(2);
const keptByNpm = Object.entries(TRACES).flatMap(([variable, flag]) => {
  const value = process.env[variable];
  if (value === undefined) return [];
  const takesValue = ['--exclude', '--index', '--config'].includes(flag);
  if (!takesValue) return [flag];
  // Given as `--exclude x`, the value reaches us as an argument.
  return value === 'true' ? [`${flag} VALUE`] : value.split('\n\n').map((each) => `${flag}="${each}"`);
});
const cli = new URL('../dist/cli.js', import.meta.url);

if (keptByNpm.length > 0) {
  console.error(
    `error: npm kept ${keptByNpm.join(' ')} for itself, so nothing was indexed. Put -- before the arguments ('--' in PowerShell):\n` +
      `  npm run build-index -- ${[...args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)), ...keptByNpm].join(' ')}`,
  );
  process.exitCode = 2;
} else if (existsSync(cli)) {
  process.chdir(process.env.INIT_CWD ?? '.');
  process.argv.splice(2, 0, 'build');
  await import(cli.href);
} else {
  console.error('error: the program is not built yet. Run "npm ci" first.');
  process.exitCode = 1;
}
