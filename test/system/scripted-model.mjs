// Usage: scripted-model.mjs PORT CALLS.json COMMAND...
// Plays a model on loopback while COMMAND runs, then prints the requests that it received as one line of JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [port, callsFile, command, ...args] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(callsFile, 'utf8'));
const requests = [];

function itemFor(turn) {
  if (turn >= calls.length)
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
  const [tool, given] = calls[turn];
  const input = `text(await tools.mcp__project_index__${tool}(${JSON.stringify(given)}))`;
  return { type: 'custom_tool_call', name: 'exec', call_id: `call-${turn}`, input };
}

const server = createServer(async (request, response) => {
  if (request.method !== 'POST' || request.url !== '/v1/responses') return response.writeHead(404).end();
  const turn = requests.push(await json(request)) - 1;
  const events = [
    { type: 'response.created', response: { id: `response-${turn}` } },
    { type: 'response.output_item.done', item: itemFor(turn) },
    { type: 'response.completed', response: { id: `response-${turn}`, output: [itemFor(turn)] } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
});
await once(server.listen(Number(port), '127.0.0.1'), 'listening');
[process.exitCode] = await once(spawn(command, args, { stdio: ['ignore', 2, 2] }), 'exit');
server.close().closeAllConnections();
console.log(JSON.stringify(requests));
