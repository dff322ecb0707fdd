import { expect, test } from 'vitest';
import { grid, xlsx } from '../documents/build-files.ts';
import { message, searchFor, send, startHttp, textOf } from '../http/support.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'depot/BinApi.java': `@RestController
@RequestMapping("/api/bins")
public class BinApi {
    @GetMapping("/{binId}/moves")
    public List<Move> moves(@PathVariable long binId) {
        return store.moves(binId);
    }

    @DeleteMapping("/{binId}/moves")
    public void forgetMoves(@PathVariable long binId) {}
}
`,
  'depot/openapi.yaml': `openapi: 3.0.3
servers:
  - url: https://depot.example/api
paths:
  /bins/{id}/moves:
    get:
      description: |
        put: not a key
      operationId: listBinMoves
  /bins/{id}/weight:
    $ref: './weight.yaml'
`,
  'depot/weight.yaml': 'put:\n  operationId: weighBin\n',
  'depot/docs/api.md': '| GET | /api/bins/:id/moves | Lists the moves |\n',
  'depot/docs/api.xlsx': xlsx({ rows: grid('Method,Path,Purpose', 'GET,/api/bins/{binId}/moves,Lists the moves') }),
  'depot/mocks/server.js': "const app = require('express')();\napp.get('/api/ping', pong);\n",
  'depot/test/BinTest.java': 'class BinTest { void moves() { get("/api/bins/7/moves"); } }\n',
  'web/calls.ts': [
    "const BASE = '/api/bins';",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the text of a file
    'export const load = (id) => fetch(`${BASE}/${id}/moves?all=1`);',
    "export const forget = (id) => http.delete('/bins/' + id + '/moves');",
    "export const other = (id) => fetch('/api/shelves/' + id + '/moves');",
    'export const viaClient = (id) => client.listBinMoves(id);\n',
  ].join('\n'),
  'web/job.py': 'requests.get("https://depot.example/api/bins/%s/moves" % bin_id)\n',
  'web/Depot.java': `@FeignClient(name = "depot")
interface Depot {
    @GetMapping("/api/bins/{id}/moves")
    List<Move> fetchMoves(long id);
}
`,
  'web/Report.java': 'class Report { void run() { depot.fetchMoves(7); } }\n',
  'sketch/api.json': JSON.stringify({ swagger: '2.0', basePath: '/v1', paths: { '/tags': { post: {} } } }, null, 1),
};

const places = ({ hits }) => hits.flatMap(({ path, lines }) => lines.map(({ number }) => `${path}:${number}`));

test('a route leads from its callers to its handler', async () => {
  const box = sandbox(FILES).build('depot', 'web', 'sketch');
  const usages = (...args) => box.search('--mode', 'usages', ...args);

  const first = usages('GET /api/bins/{id}/moves');
  expect(first.hits[0].title).toBe('GET /api/bins/{binId}/moves > BinApi.moves');
  expect(places(first)).toEqual([
    ...['depot/BinApi.java:4', 'depot/BinApi.java:5', 'depot/openapi.yaml:6', 'depot/openapi.yaml:9'],
    ...[
      'web/Depot.java:3',
      'web/Depot.java:4',
      'web/calls.ts:2',
      'web/job.py:1',
      'web/Report.java:1',
      'web/calls.ts:5',
    ],
    ...['web/calls.ts:3', 'depot/docs/api.md:1', 'depot/docs/api.xlsx:3', 'depot/openapi.yaml:5'],
  ]);
  expect(places(usages('GET /api/bins/{id}/moves', '--offset', `${first.next.offset}`))).toEqual([
    'depot/test/BinTest.java:1',
  ]);
  for (const spelling of [
    '/bins/:id/moves',
    '/bins/<int:id>/moves',
    '/depot/api/bins/42/moves',
    '/bins/(\\d+)/moves',
  ]) {
    expect(usages(`delete ${spelling}`).hits[0].title, spelling).toMatch(/BinApi.forgetMoves$/);
  }
  expect(usages('/bins/7/moves', '--files-only').files[0]).toEqual({ path: 'depot/BinApi.java', count: 4 });

  const handler = '[route: GET /api/bins/{binId}/moves  depot/BinApi.java:4  BinApi.moves]';
  for (const name of ['BinApi.moves', 'listBinMoves', 'fetchMoves']) expect(usages(name).remarks).toContain(handler);
  expect(usages('PUT /bins/{id}/weight').remarks.join()).toContain('No handler');

  const list = box.read('depot', '--section', ':routes');
  expect(list.text.split('\n').slice(1)).toEqual([
    'DELETE /api/bins/{binId}/moves  depot/BinApi.java:9  BinApi.forgetMoves',
    'GET /api/ping  depot/mocks/server.js:2  pong  (test or mock)',
  ]);
  expect(list.remarks).toEqual(['[unresolved: the handlers of the OpenAPI operations PUT /api/bins/{id}/weight]']);
  expect(box.read('sketch', '--section', ':routes').text).toBe('POST /v1/tags  sketch/api.json:6');
  expect(box.ok('read', 'web', '--section', ':routes')).toContain('No route was found');

  // Over HTTP, a project that the caller may not see has no effect: not a handler, nor the name of a client's method.
  const http = { tokens: [{ env: 'WEB_TOKEN', projects: ['web'] }] };
  box.build('web', '--index', 'alone.json').config({ depot: { root: 'depot' }, web: { root: 'web' } }, { http });
  const tokens = { PROJECT_INDEX_TOKEN: 'token-for-all', WEB_TOKEN: 'token-for-web' };
  const [shared, alone] = await Promise.all([
    startHttp(box, ['--config', 'project-index.config.json'], tokens),
    startHttp(box, ['--index', 'alone.json']),
  ]);
  const ask = async ({ url }, token) => {
    const replies = [];
    for (const request of [
      searchFor('GET /api/bins/{id}/moves', { token }, { mode: 'usages' }),
      searchFor('fetchMoves', { token }, { mode: 'usages' }),
      message('tools/call', { name: 'read_file', arguments: { path: '.', section: ':routes' } }, { token }),
    ]) {
      replies.push(textOf(await send(url, request)));
    }
    return replies;
  };
  for (const reply of await ask(shared, 'token-for-all')) expect(reply).toContain('BinApi.moves');
  const limited = await ask(shared, 'token-for-web');
  expect(limited).toEqual(await ask(alone));
  expect(limited[0]).toContain('No handler');
  expect(limited.join()).not.toMatch(/BinApi|listBinMoves|binId/);
});
