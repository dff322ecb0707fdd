/** Whether a client calls the two tools without asking, which a headless run needs; and `setup --trust`. */
import { ownCommand } from '../shell.ts';
import { type Client, type Registration, TOOL_NAMES } from './clients/client.ts';
import { type Finding, failure, ok, warning } from './findings.ts';

const BOTH = TOOL_NAMES.join(' and ');

/** `setup` has the arguments that choose this registration. */
export function checkPermissions(client: Client, name: string, found: Registration, setup: string[]): Finding[] {
  const { title, permissions } = client;
  const howToUnblock = permissions?.howToUnblock(name, found);
  if (howToUnblock) return [warning(`A setting in ${title} refuses a tool, or has it ask each time.`, howToUnblock)];
  if (!permissions?.asks?.(name, found)) return [];
  const text = `${title} asks before it calls the tools, and refuses them in a headless run.`;
  return [warning(text, `To allow these two tools: ${ownCommand([...setup, '--trust'])}`)];
}

/** It never lifts a rule that the user has made against the tools. `found` is absent until a snippet is pasted. */
export function trustTools({ title, permissions }: Client, name: string, found?: Registration): Finding[] {
  if (!permissions) return [warning(`setup cannot set ${title}'s approvals.`, `Allow ${BOTH} there, when it asks.`)];
  if (!found) return [];
  const howToUnblock = permissions.howToUnblock(name, found);
  if (howToUnblock) return [failure(`--trust does not override your own setting in ${title}.`, howToUnblock)];
  const file = permissions.allow?.(name, found);
  return [ok(`${title} ${file ? 'now' : 'already'} calls ${BOTH} without asking${file ? ` (${file})` : ''}`)];
}
