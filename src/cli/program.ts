import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { log } from '../log.ts';
import { errorCode, Problem, UsageProblem } from '../problem.ts';
import { repeatable, withEachOption, withIndexOptions, withReadOptions, withRuleOptions } from './flags.ts';
import { defineServe } from './serve-flags.ts';
import { defineDoctor, defineSetup } from './setup/flags.ts';

/** Each command's code loads only when it runs, so that `serve` starts at once. */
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
    .option('--kind <kind>', 'docs or code')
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
    .argument('[path]')
    .option('--section <name>', 'a heading or symbol, or :outline')
    .option('--start-line, --start_line <n>', 'the first line, from 1')
    .option('--end-line, --end_line <n>', 'the last line')
    .option('--start-column, --start_column <n>', 'where to go on in a very long line')
    .option('--json', 'print data instead of text')
    .action(async (path, options) => (await import('./ask.ts')).read(path, options));

  withReadOptions(program.command('status'))
    .description('what is indexed, skipped, masked and out of date; or why one path is served or not')
    .argument('[path]')
    .action(async (path, options) => (await import('./status.ts')).status(path, options));

  defineSetup(program.command('setup'));
  defineDoctor(program.command('doctor'));

  program
    .command('clean')
    .description('delete the indexes that "serve DIR..." has cached, and the clones of URLs')
    .action(async () => (await import('./clean.ts')).clean());

  return program;
}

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
