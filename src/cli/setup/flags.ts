import { Argument, type Command, InvalidArgumentError } from 'commander';
import { repeatable, withEachOption, withRuleOptions } from '../flags.ts';
import { CLIENT_IDS, DEFAULT_SERVER_NAME, SERVER_NAME } from './options.ts';

function serverName(name: string): string {
  if (SERVER_NAME.test(name)) return name;
  throw new InvalidArgumentError('Use up to 40 ASCII letters, digits, - and _, starting with a letter or digit.');
}

export function defineSetup(command: Command): void {
  withEachOption(withRuleOptions(command))
    .description('build an index, register the server with a client, and check that it answers')
    .addArgument(new Argument('<client>').choices(CLIENT_IDS))
    .argument('[folders...]', 'DIR, a git URL, or either after NAME=')
    .option('--config <file>', 'a config of your own, instead of folders')
    .option('--name <name>', "the server's name in the client", serverName, DEFAULT_SERVER_NAME)
    .option('--project <name>', 'let this server see only this project (repeatable)', repeatable)
    .option('--here', 'register for the current repository only')
    .option('--replace', 'forget what was set up under this name')
    .option('--print', 'show the registration, and do nothing')
    .option('--remove', 'take the registration away, and keep the config and the index')
    .action(async (client, folders, options) =>
      options.remove
        ? (await import('./remove.ts')).remove(client, folders, options)
        : (await import('./setup.ts')).setup(client, folders, options),
    );
}

export function defineDoctor(command: Command): void {
  command
    .description('start the registered server as its client would, and check that it answers')
    .addArgument(new Argument('[client]', 'default: all').choices(CLIENT_IDS))
    .option('--name <name>', "the server's name in the client (default: all that setup has used)", serverName)
    .action(async (client, options) => (await import('./doctor.ts')).doctor(client, options));
}
