import { expect, test } from 'vitest';
import { description, mcpName, name, version } from '../../package.json';
import entry from '../../server.json';

test('server.json agrees with package.json, as "npm run version" makes it', () => {
  expect(entry).toMatchObject({ name: mcpName, description, version, packages: [{ identifier: name, version }] });
});

test('the name and the description are within the limits of the MCP registry', () => {
  expect(mcpName).toMatch(/^[a-zA-Z0-9.-]+\/[\w.-]+$/);
  expect(description.length).toBeLessThanOrEqual(100);
});
