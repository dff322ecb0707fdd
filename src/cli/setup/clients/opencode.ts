/** opencode, whose permissions are a table of wildcards. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingEdit } from '../../../config/jsonc-edit.ts';
import { valueAt } from '../../../json.ts';
import { wordsOf } from '../launch.ts';
import { inHome, sharedSkills, TOOL_NAMES, workingRoot, xdgConfig } from './client.ts';
import { editSettings, matchesWildcard, readSettings } from './client-settings.ts';
import { jsonClient } from './json-client.ts';

const inOpencode = (file: string): string => join(xdgConfig(), 'opencode', file);
const userFiles = (): string[] => ['opencode.jsonc', 'opencode.json'].map(inOpencode);
const repositoryFiles = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json'];
const toolsOf = (name: string): string[] => TOOL_NAMES.map((tool) => `${name}_${tool}`);

interface PermissionRule {
  pattern: string;
  action: unknown;
  file: string;
  /** It is a wildcard in the user's own table, so a rule for one tool can follow it there. */
  isGeneral: boolean;
}

/** For each tool, the rule that keeps it from running unasked. The last one that matches is in force. */
function restrictions(name: string): PermissionRule[] {
  const files = [...userFiles().reverse(), ...repositoryFiles.map((file) => join(workingRoot(), file))];
  const rules = files.flatMap((file): PermissionRule[] => {
    const [tools, permission] = ['tools', 'permission'].map((key) => valueAt(readSettings(file), key) ?? {});
    if (typeof permission === 'string') return [{ pattern: '*', action: permission, file, isGeneral: false }];
    const switches = Object.entries(tools).map(([pattern, isOn]) => [pattern, isOn ? 'allow' : 'deny']);
    return [...switches, ...Object.entries(permission)].map(([pattern, action]) => {
      return { pattern, action, file, isGeneral: pattern.includes('*') && userFiles().includes(file) };
    });
  });
  return toolsOf(name)
    .flatMap((tool) => rules.findLast(({ pattern }) => matchesWildcard(pattern, tool)) ?? [])
    .filter(({ action }) => action === 'ask' || action === 'deny');
}

function howToUnblock(name: string): string | undefined {
  const rule = restrictions(name).find(({ action, isGeneral }) => action === 'deny' || !isGeneral);
  return rule && `In ${rule.file}, allow ${toolsOf(name).join(' and ')} after the rule for "${rule.pattern}".`;
}

function allow(name: string): string | undefined {
  const [rule] = restrictions(name);
  // A key that is there already may stand before the wildcard.
  const edits = [undefined, 'allow'].flatMap((action) =>
    toolsOf(name).map((tool): SettingEdit => [['permission', tool], action]),
  );
  if (rule) editSettings(rule.file, edits);
  return rule?.file;
}

function revoke(name: string): string[] {
  return userFiles().filter((file) => {
    const paths = toolsOf(name).map((tool) => ['permission', tool]);
    const edits = paths.filter((path) => valueAt(readSettings(file), ...path) === 'allow');
    if (edits.length > 0)
      editSettings(
        file,
        edits.map((path): SettingEdit => [path, undefined]),
      );
    return edits.length > 0;
  });
}

/** Without a file of its own it reads Claude Code's, and a new file would hide that one. */
function instructionFiles(): string[] {
  const [own, borrowed] = [inOpencode('AGENTS.md'), inHome('.claude', 'CLAUDE.md')];
  const isOff = ['', '_PROMPT'].some((end) =>
    /^(1|true)$/i.test(process.env[`OPENCODE_DISABLE_CLAUDE_CODE${end}`] ?? ''),
  );
  return !existsSync(own) && existsSync(borrowed) && !isOff ? [borrowed, own] : [own, borrowed];
}

export const opencode = jsonClient({
  title: 'opencode',
  userFiles,
  repositoryFiles,
  key: 'mcp',
  entry: (launch) => ({ type: 'local', command: wordsOf(launch) }),
  urlEntry: (url) => ({ type: 'remote', url }),
  variable: (name) => `{env:${name}}`,
  clientIdFields: (clientId) => ({ oauth: { clientId } }),
  isWritten: true,
  howToSignIn: (name) => `run "opencode mcp auth ${name}"`,
  permissions: { howToUnblock, asks: (name) => restrictions(name).length > 0, allow, revoke },
  skillsFolder: sharedSkills,
  instructionFiles,
});
