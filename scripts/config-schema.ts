/** Writes the config's JSON Schema into dist/. It is part of every bundle, so it cannot fall behind the zod schema. */
import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../src/config/config-schema.ts';

// Draft 7 is the newest that editors support in full.
const schema = z.toJSONSchema(configSchema, { target: 'draft-7', io: 'input' });
// A refinement has no JSON Schema of its own.
const rootUnlessHosts = [
  { required: ['hosts'] },
  { properties: { projects: { additionalProperties: { required: ['root'] } } } },
];
const forEditors = {
  ...schema,
  anyOf: rootUnlessHosts,
  title: 'project-index config',
  allowComments: true,
  allowTrailingCommas: true,
};
writeFileSync('dist/config.schema.json', `${JSON.stringify(forEditors, null, 2)}\n`);
