import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { configSchema } from '../../src/config/config-schema.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const schema = JSON.parse(readFileSync(join(REPOSITORY, 'dist', 'config.schema.json'), 'utf8'));
const validate = new AjvJsonSchemaValidator().getValidator(schema);

const HOST = { kind: 'gitea', url: 'https://git.example.com', owner: 'shop', tokenEnv: 'GIT_TOKEN' };

test.each([
  [true, { projects: { 請求: { root: '../billing' } } }],
  [
    true,
    { $schema: 'x', maxReplyBytes: 5000, projects: { a: { root: '.', encoding: { '*.c': 'sjis' }, files: 'all' } } },
  ],
  [false, { projects: { a: { root: '.', exlude: ['hr'] } } }],
  [false, { projects: { a: { root: '.', files: 'some' } } }],
  [false, { projects: { a: {} } }],
  [true, { hosts: [HOST], defaults: { history: 'all' }, projects: { a: { exclude: ['hr'] } } }],
  [false, { hosts: [{ ...HOST, kind: 'svn' }] }],
  [false, { hosts: [{ ...HOST, token: 'x' }] }],
  [false, { hosts: [HOST], defaults: { root: '.' } }],
  [false, { maxReplyBytes: 1, projects: { a: { root: '.' } } }],
])('the JSON Schema and the program both say %s of %j', (valid, config) => {
  expect([validate(config).valid, configSchema.safeParse(config).success]).toEqual([valid, valid]);
});
