/** Defines the commands and their flags. A command's code loads only when it runs, so that `serve` starts at once. */
import { Argument, Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { log } from '../log.ts';
import { errorCode, Problem, UsageProblem } from '../problem.ts';
import { CLIENT_IDS, DEFAULT_SERVER_NAME, SERVER_NAME } from './setup/setup-options.ts';

/** Exit status: 0 done, 1 failed, 2 wrong usage. */
export async function run(argv: readonly string[]): Promise<void> {
  process.stdout.on('error', (error) => {
    // As in `project-index read big.md | head`.
    if (errorCode(error) !== 'EPIPE') throw error;
  });
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error instanceof Problem) {
      log([`error: ${error.message}`, ...error.remarks].join('\n'));
      process.exitCode = error instanceof UsageProblem ? 2 : 1;
    } else throw error;
  }
}

function createProgram(): Command {
  const program = new Command('project-index')
    .description('Let an agent search and read your other repositories, read-only.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  withEachOption(withRuleOptions(withIndexOptions(program.command('build'))))
    .description('index folders, or a config, or refresh what the index records')
    .argument('[folders...]', 'DIR, a git URL, or either after NAME=')
    .option('--replace', 'forget the projects and rules that the index records')
    .option('--dry-run', 'list what would newly be served, or no longer, and write nothing')
    .option('--every <interval>', 'keep building, as in 30s, 10m or 1h, until a signal comes')
    .option('--project <name>', 'give the rule flags to this recorded project only (repeatable)', repeatable)
    .option('--name <name>', 'the index that setup made under this name; its config takes the rule flags')
    .action(async (folders, options) =>
      (options.project ?? options.name) === undefined
        ? (await import('./build.ts')).build(folders, options)
        : (await import('./build-recorded.ts')).buildRecorded(folders, options),
    );

  defineServe(program.command('serve'));

  withReadOptions(program.command('search'))
    .description('search, as the search_files tool does')
    .argument('<query...>')
    .option('--mode <mode>', 'ranked (default), usages, exact or regex')
    .option('--kind <kind>', 'docs, code, or source: code that is not a test, generated or vendored')
    .option('--path <path>', 'a project, folder, file or glob')
    .option('--exclude <path>', 'the same, to leave out')
    .option('--files-only, --files_only', 'one line a file, with its number of matching lines')
    .option('--context <n>', 'lines on each side of a match, up to 10')
    .option('--limit <n>', 'hits when ranked (6), otherwise lines (25), at most 50; or files (200)')
    .option('--offset <n>', 'where to go on from')
    .option('--explain', "show how each ranked hit's score was made")
    .option('--json', 'print data instead of text')
    .action(async (words, options) => (await import('./ask.ts')).search(words, options));

  withReadOptions(program.command('read'))
    .description('read a file, or list a folder, project or glob, as the read_file tool does')
    .argument('[paths...]', 'up to 10; FILE:first-last for some lines, FILE#NAME for a section')
    .option('--section <name>', 'a heading or symbol, :outline or :routes')
    .option('--start-line, --start_line <n>', 'the first line, from 1')
    .option('--end-line, --end_line <n>', 'the last line')
    .option('--start-column, --start_column <n>', 'where to go on in a very long line')
    .option('--json', 'print data instead of text')
    .action(async (paths, options) => (await import('./ask.ts')).read(paths, options));

  withReadOptions(program.command('status'))
    .description('what is indexed, skipped, masked and out of date; or why one path is served or not')
    .argument('[path]')
    .option('--json', 'print data instead of text')
    .action(async (path, options) => (await import('./status.ts')).status(path, options));

  withReadOptions(program.command('browse'))
    .description('open a web page to search and read the projects, and to see what is served')
    .option('--port <n>', 'the port, on loopback (default: 7341, or any free one if that is taken)')
    .option('--no-open', 'only print the address')
    .option('--log <file>', 'also show the calls that "serve --log" has written there')
    .action(async (options) => (await import('./browse.ts')).browse(options));

  defineSetup(program.command('setup'));
  defineDoctor(program.command('doctor'));

  program
    .command('clean')
    .description('delete the indexes that "serve DIR..." has cached, and the clones of URLs')
    .action(async () => (await import('./clean.ts')).clean());

  return program;
}

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function withIndexOptions(command: Command): Command {
  return command
    .option('--index <file>', 'the index (default: index.json, beside the config or in the current folder)')
    .option('--config <file>', 'the config file');
}

function withProjectOptions(command: Command): Command {
  return withIndexOptions(command).option('--project <name>', 'only this project (repeatable)', repeatable);
}

/** For the commands that read an index, which may be one that `setup` made. */
function withReadOptions(command: Command): Command {
  return withProjectOptions(command).option('--name <name>', 'the index that setup made under this name');
}

function withEachOption(command: Command): Command {
  return command.option(
    '--each <dir>',
    'a project of each git repository in it, down to 4 levels (repeatable)',
    repeatable,
  );
}

function withRuleOptions(command: Command): Command {
  return command
    .option('--include <glob>', "only what matches, from a project's root (repeatable)", repeatable)
    .option('--exclude <glob>', 'never what matches (repeatable)', repeatable)
    .option('--untracked', 'also files that git neither tracks nor ignores')
    .option('--no-ignore', 'also files that git ignores')
    .option('--ref <ref>', 'this branch, tag or commit instead of the working tree')
    .option('--no-ref', 'the working tree again')
    .option(
      '--versions <glob>',
      'also these tags or branches, as NAME@REF (repeatable)',
      (glob, earlier: string[] | false | undefined) => repeatable(glob, earlier || []),
    )
    .option('--no-versions', 'no other version')
    .option(
      '--history <n|all>',
      "also the last N commits' messages, as NAME@history; all: any commit's files and patch too",
    )
    .option('--installed', 'also the installed source of its dependencies, as NAME@deps/PACKAGE')
    .option('--no-installed', 'no installed package');
}

function defineServe(command: Command): void {
  withRuleOptions(withProjectOptions(command))
    .description('serve an index, or folders, to an MCP client over stdio or HTTP')
    .argument('[folders...]', 'DIR or NAME=DIR: keep an index of these in the cache folder, with no build step')
    .option('--watch', 'keep the index of --index or --config up to date')
    .option('--http <[host:]port>', 'serve HTTP at /mcp, on loopback unless a host is given')
    .option('--log <file>', 'append a JSON line for each call, with the paths and ranges served')
    .action(async (folders, options) => (await import('./serve.ts')).serve(folders, options));
}

function serverName(name: string): string {
  if (SERVER_NAME.test(name)) return name;
  throw new InvalidArgumentError('Use up to 40 ASCII letters, digits, - and _, starting with a letter or digit.');
}

function defineSetup(command: Command): void {
  withEachOption(withRuleOptions(command))
    .description('build an index, register the server with a client, and check that it answers')
    .addArgument(new Argument('<client>').choices(CLIENT_IDS))
    .argument('[folders...]', 'DIR, a git URL, or either after NAME=')
    .option('--config <file>', 'a config of your own, instead of folders')
    .option('--name <name>', "the server's name in the client", serverName, DEFAULT_SERVER_NAME)
    .option('--project <name>', 'let this server see only this project (repeatable)', repeatable)
    .option('--here', 'register for the current repository only')
    .option('--replace', 'forget what was set up under this name')
    .option('--instruct', 'install the skill, and name the projects in your own instructions for the client')
    .option('--trust', 'let the client call the two tools without asking, as headless runs need')
    .option('--url <url>', "register a team's shared server, instead of building an index")
    .option('--token-env <name>', 'with --url: the environment variable that holds your token')
    .option('--client-id <id>', 'with --url: the OAuth client to sign in as, if the issuer needs one')
    .option('--dry-run, --print', 'show the registration, and do nothing')
    .option('--remove', 'undo the registration, --instruct and --trust, and keep the config and the index')
    .action(async (client, folders, options) =>
      options.remove
        ? (await import('./setup/remove.ts')).remove(client, folders, options)
        : (await import('./setup/setup.ts')).setup(client, folders, options),
    );
}

function defineDoctor(command: Command): void {
  command
    .description('start or reach the registered server as its client would, and check that it answers')
    .addArgument(new Argument('[client]', 'default: all').choices(CLIENT_IDS))
    .option('--name <name>', "the server's name in the client (default: all that setup has used)", serverName)
    .action(async (client, options) => (await import('./setup/doctor.ts')).doctor(client, options));
}
