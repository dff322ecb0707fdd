import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('YAML', () => {
  const sample = `
openapi: 3.0.0
paths:
  # Users.
  "/users/{id}":
    get:
      summary: Get
      parameters:
      - name: id
        schema:
          type: string
  /v1/a:run:
    post: {}
notes: |
  fake:
    key: 1
`;
  expect(summary('api.yaml', sample)).toBe(
    'openapi 1-1 | paths 2-12 | /users/{id} 3-10@4 | get 5-10 | parameters 7-10 | /v1/a:run 11-12 | notes 13-15',
  );
});

test('JSON with comments', () => {
  const sample = `
{
  // Routes.
  "paths": {
    "/a\\"{": {
      "get": { "x": 1 }
    },
    "short": 1
  },
  "list": [
    { "inside": {
    } }
  ], "shared": 1,
  "last": true
}
`;
  expect(summary('a.jsonc', sample)).toBe('paths 2-8@3 | /a"{ 4-6 | list 9-12 | last 13-13');
});

test('minified JSON', () => {
  const sample = `
{"a":{"b":1}}
`;
  expect(summary('a.json', sample)).toBe('');
});

test('TOML', () => {
  const sample = `
name = "shop"
# Linting.
[tool.ruff]
width = 1
select = [
  ["E"]
]
text = """
[fake]
"""

[[bin]]
`;
  expect(summary('a.toml', sample)).toBe('name 1-1 | tool.ruff 2-10@3 | select 5-7 | text 8-10 | bin 12-12');
});
