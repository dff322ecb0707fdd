// Usage: scripted-model.mjs PORT CALLS.json COMMAND...
// Plays a model on loopback while COMMAND runs, in the API of OpenAI, Anthropic or Google. Then it prints one line of
// JSON: the first request that offered tools, and what the model was told of each of its calls.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [port, callsFile, command, ...args] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(callsFile, 'utf8'));

/** Each client joins the server's name to a tool's in its own way. */
const nameOf = (tool, offered) => offered.find(({ name }) => name?.match(`project.index.*${tool}$`))?.name;
const listOf = (value) => (Array.isArray(value) ? value : []);

const openai = {
  results: ({ input }) => listOf(input).flatMap(({ type, output }) => (type?.endsWith('_output') ? [output] : [])),
  events({ tools = [] }, id, [tool, given] = []) {
    const name = nameOf(tool, tools);
    const script = `text(await tools.mcp__project_index__${tool}(${JSON.stringify(given)}))`;
    const text = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    // Codex offers a server's tools only inside a script.
    const call = name
      ? { type: 'function_call', name, call_id: id, arguments: JSON.stringify(given), status: 'completed' }
      : { type: 'custom_tool_call', name: 'exec', call_id: id, input: script };
    const item = { id, ...(tool ? call : text) };
    const response = { id, created_at: 0, model: 'mock' };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { ...response, output: [item], usage } },
    ];
  },
};

const anthropic = {
  results: ({ messages }) =>
    messages.flatMap(({ content }) => listOf(content)).flatMap((part) => (part.tool_use_id ? [part.content] : [])),
  events({ tools = [], model }, id, [tool, given] = []) {
    const name = tool && nameOf(tool, tools);
    const [block, delta] = name
      ? [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(given) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const google = {
  results: ({ contents }) => contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse ?? []),
  events({ tools = [] }, id, [tool, given] = []) {
    const name = tool && nameOf(tool, tools[0].functionDeclarations);
    const part = name ? { functionCall: { id, name, args: given } } : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const APIS = [
  [/^\/v1\/responses$/, openai],
  [/^\/v1\/messages(\?|$)/, anthropic],
  [/:streamGenerateContent/, google],
];

const seen = { firstRequest: undefined, results: [] };
const server = createServer(async (request, response) => {
  const [, api] = APIS.find(([path]) => path.test(request.url)) ?? [];
  if (request.method !== 'POST' || !api) return response.writeHead(404).end();
  const body = await json(request);
  // A client also asks for such things as a title, and offers no tools then. Codex offers its own among the input.
  const isTurn = body.tools?.length > 0 || command === 'codex';
  if (isTurn) {
    seen.firstRequest ??= body;
    seen.results = api.results(body);
  }
  const turn = seen.results.length;
  const events = api.events(body, `call_${turn}`, isTurn ? calls[turn] : undefined);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const named = ({ type }) => (type ? `event: ${type}\n` : '');
  response.end(events.map((event) => `${named(event)}data: ${JSON.stringify(event)}\n\n`).join(''));
});
await once(server.listen(Number(port), '127.0.0.1'), 'listening');
[process.exitCode] = await once(spawn(command, args, { stdio: ['ignore', 2, 2] }), 'exit');
server.close().closeAllConnections();
console.log(JSON.stringify(seen));
