/** `npm run build-index -- ARGS` is `project-index build ARGS`, from the folder where it was typed. */
import { existsSync } from 'node:fs';

/** Without `--`, npm keeps our flags for itself, and leaves these traces. Others, such as `--include`, leave none. */
const TRACES = {
  npm_config_exclude: '--exclude',
  npm_config_index: '--index',
  npm_config_config: '--config',
  npm_config_untracked: '--untracked',
  npm_config_dry_run: '--dry-run',
};

const TAKES_VALUE = ['--exclude', '--index', '--config'];

const args = process.argv.slice(2);
const keptByNpm = Object.entries(TRACES).flatMap(([variable, flag]) => {
  const values = process.env[variable]?.split('\n\n') ?? [];
  // Of `--exclude x`, npm keeps the flag and passes the value on as an argument.
  return values.map((value) =>
    TAKES_VALUE.includes(flag) ? `${flag}="${value === 'true' ? (args.pop() ?? '') : value}"` : flag,
  );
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
