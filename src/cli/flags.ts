import type { Command } from 'commander';

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withIndexOptions(command: Command): Command {
  return command
    .option('--index <file>', 'the index (default: index.json, beside the config or in the current folder)')
    .option('--config <file>', 'the config file');
}

export function withProjectOptions(command: Command): Command {
  return withIndexOptions(command).option('--project <name>', 'only this project (repeatable)', repeatable);
}

/** For the commands that read an index, which may be one that `setup` made. */
export function withReadOptions(command: Command): Command {
  return withProjectOptions(command).option('--name <name>', 'the index that setup made under this name');
}

export function withEachOption(command: Command): Command {
  return command.option(
    '--each <dir>',
    'a project of each git repository in it, down to 4 levels (repeatable)',
    repeatable,
  );
}

export function withRuleOptions(command: Command): Command {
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
    .option('--history <n>', "also the last N commits' messages, as NAME@history");
}
