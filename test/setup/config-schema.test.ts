import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { configSchema } from '../../src/config/config-schema.ts';
import { REPOSITORY } from '../support/sandbox.ts';

const schema = JSON.parse(readFileSync(join(REPOSITORY, 'dist', 'config.schema.json'), 'utf8'));
const validate = new AjvJsonSchemaValidator().getValidator(schema);

test.each([
  [true, { projects: { 請求: { root: '../billing' } } }],
  [
    true,
    { $schema: 'x', maxReplyBytes: 5000, projects: { a: { root: '.', encoding: { '*.c': 'sjis' }, files: 'all' } } },
  ],
  [false, { projects: { a: { root: '.', exlude: ['hr'] } } }],
  [false, { projects: { a: { root: '.', files: 'some' } } }],
  [false, { projects: { a: {} } }],
  [false, { maxReplyBytes: 1, projects: { a: { root: '.' } } }],
])('the JSON Schema and the program both say %s of %j', (valid, config) => {
  expect([validate(config).valid, configSchema.safeParse(config).success]).toEqual([valid, valid]);
});
