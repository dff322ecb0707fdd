/** Copies the names, description and version of package.json into server.json. `npm version` runs it. */
import { readFileSync, writeFileSync } from 'node:fs';
import { description, mcpName, name, version } from '../package.json';

const entry: { packages: object[] } = JSON.parse(readFileSync('server.json', 'utf8'));
Object.assign(entry, { name: mcpName, description, version });
Object.assign(entry.packages[0], { identifier: name, version });
writeFileSync('server.json', `${JSON.stringify(entry, null, 2)}\n`);
