/** `setup --instruct`: the skill, and a block in the user's instructions. A later run renews both, and `--remove` takes them out. */
import { resolveLinks } from '../../../config/user-input.ts';
import { type Client, type ClientScope, workingRoot } from '../clients/client.ts';
import { attempt, type Finding, hasFailed, ok, warning } from '../findings.ts';
import { InstructionsFile } from './marked-block.ts';
import { blockLines, type MappedProject } from './project-map.ts';
import { installSkill, removeSkill, usesSkill } from './skill.ts';

/** What tells one registration from the others. */
export interface NamedServer {
  id: string;
  client: Client;
  name: string;
  scope: ClientScope;
}

const userOf = ({ id, name, scope }: NamedServer): string =>
  `${id} ${name}${scope === 'here' ? ` in ${workingRoot()}` : ''}`;

/** The user's file is read in every folder, so it must not name the projects of a server that is for one repository. */
function filesOf({ client, scope }: NamedServer): string[] {
  const files = scope === 'user' ? (client.instructionFiles?.() ?? []) : [];
  return files.filter((file, at) => files.findIndex((each) => resolveLinks(each) === resolveLinks(file)) === at);
}

const hasSkill = (server: NamedServer): boolean => usesSkill(server.client.skillsFolder(), userOf(server));

/** Unless `isAsked`, it only renews what an earlier run has put in place. */
export function instruct(server: NamedServer, projects: MappedProject[] | undefined, isAsked = false): Finding[] {
  const isWanted = isAsked || hasSkill(server);
  const skill = isWanted ? attempt(() => [installSkill(server.client.skillsFolder(), userOf(server))]) : [];
  const block = attempt(() => writeBlock(server, projects, isAsked));
  // A file that cannot be read is no fault of a setup that was never asked to write in it.
  return isWanted || !hasFailed(block) ? [...skill, ...block] : [];
}

function writeBlock(server: NamedServer, projects: MappedProject[] | undefined, isAsked: boolean): Finding[] {
  const { id, client, name, scope } = server;
  const [inForce, ...others] = filesOf(server).map((file) => new InstructionsFile(file, name));
  if (!isAsked && ![inForce, ...others].some((file) => file?.block?.clients.includes(id))) return [];
  if (!inForce) {
    const [cause, place] =
      scope === 'here'
        ? ['setup never writes in a repository.', `its instructions for ${client.title}`]
        : [`${client.title} has no file for your own instructions.`, 'your rules in its settings'];
    return [warning(cause, [`Paste this into ${place}:`, '', ...blockLines(name, projects, false)].join('\n'))];
  }
  const { file, encoding, block } = inForce;
  const clients = [...new Set([...(block?.clients ?? []), id])];
  const isChanged = inForce.write({ clients, lines: blockLines(name, projects, encoding === 'legacy') });
  for (const other of others) leave(other, id);
  const done = ok(
    `${isChanged ? (block ? 'renewed the block in' : 'added a block to') : 'the block is up to date in'} ${file}`,
  );
  if (encoding === 'utf-8') return [done];
  const loss = encoding === 'legacy' ? ', and the block has no name that is not ASCII' : '';
  const text = `That file is not UTF-8, so ${client.title} may misread it${loss}.`;
  return [done, warning(text, 'Save it as UTF-8, and run this again.')];
}

function leave(instructions: InstructionsFile, id: string): Finding[] {
  const { file, block } = instructions;
  if (!block?.clients.includes(id)) return [];
  const clients = block.clients.filter((each) => each !== id);
  if (clients.length > 0) instructions.write({ ...block, clients });
  else instructions.remove();
  return [
    ok(clients.length > 0 ? `the block stays in ${file}, for: ${clients.join(', ')}` : `took the block out of ${file}`),
  ];
}

export function uninstruct(server: NamedServer): Finding[] {
  const { id, client, name } = server;
  return [
    ...filesOf(server).flatMap((file) => attempt(() => leave(new InstructionsFile(file, name), id))),
    ...attempt(() => removeSkill(client.skillsFolder(), userOf(server))),
  ];
}

/** Nothing, once the user has asked for it. */
export function instructAdvice(server: NamedServer, command: string): string[] {
  if (hasSkill(server)) return [];
  return [
    '',
    'An agent uses the server more when it is told of it. To install the skill and name the projects:',
    `  ${command}`,
  ];
}
