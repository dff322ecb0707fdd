/** Packs dist/ as an MCP bundle, which a desktop app installs from one file. The app asks for the folders to serve. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packExtension } from '@anthropic-ai/mcpb';
import { author, bin, description, engines, keywords, license, name, version } from '../package.json';
import { title } from '../server.json';
import { TOOLS } from '../src/tools/tools.ts';

/** package.json tells Node that dist/ holds modules. */
const FILES = ['dist', 'package.json', 'LICENSE'];

const variable = (key: string): string => `\${${key}}`;
const entryPoint = bin['project-index'];
const args = [`${variable('__dirname')}/${entryPoint}`, 'serve', variable('user_config.folders')];

const manifest = {
  manifest_version: '0.3',
  name,
  display_name: title,
  version,
  description,
  long_description: `${description}. It needs Node ${engines.node} and git on the PATH.`,
  author: { name: author },
  license,
  keywords,
  server: {
    type: 'node',
    entry_point: entryPoint,
    // Claude Desktop runs the plain command `node` inside Electron, whose `process.execPath` cannot start the watcher.
    // Any other command gets a process of its own, so these two ask for the installed Node.
    mcp_config: {
      command: '/usr/bin/env',
      args: ['node', ...args],
      platform_overrides: { win32: { command: 'node.exe', args } },
    },
  },
  tools: TOOLS.map((tool) => ({ name: tool.name, description: tool.description })),
  compatibility: { runtimes: { node: engines.node } },
  user_config: {
    folders: {
      type: 'directory',
      title: 'Folders',
      description: 'The repositories or folders to search. Each becomes one project. Nothing is written into them.',
      multiple: true,
      required: true,
    },
  },
};

const folder = mkdtempSync(join(tmpdir(), 'project-index-mcpb-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
for (const file of FILES) cpSync(file, join(folder, file), { recursive: true });
writeFileSync(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`);

// It validates the manifest first, and prints what is wrong with it.
const isPacked = await packExtension({ extensionPath: folder, outputPath: `${name}-${version}.mcpb` });
if (!isPacked) process.exitCode = 1;
