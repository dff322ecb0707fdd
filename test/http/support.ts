import { once } from 'node:events';
import { copyFileSync, readdirSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { printed, start } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

export const GENERATIONS = ['2025-11-25', '2026-07-28'];

/** Starts `serve --http` on a free port of loopback. */
export async function startHttp(box, args = [], env = {}) {
  const server = start(box, ['serve', '--http', '0', ...args], { env: { ...box.env, ...env } });
  onTestFinished(server.kill);
  const [, url] = await printed(server, 'stderr', /Serving (\S+)\n/);
  const { child, exited, output } = server;
  return { url, port: Number(new URL(url).port), child, exited, log: () => output.stderr };
}

export const startSmallServer = () => startHttp(sandbox({ 'app/a.md': 'walrus\n' }).build('app'));

export const times = (count, each) => Promise.all(Array.from({ length: count }, (_, at) => each(at)));

export async function send(url, { body, ...options } = {}) {
  const request = (url.startsWith('https') ? https : http).request(url, { agent: false, ...options });
  const [response] = await once(request.end(body), 'response');
  request.on('error', () => {});
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** A request as a client of that generation sends it, for `send`. */
export function message(method, params, { generation = GENERATIONS[1], token, headers, ...options } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': generation,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const isModern = generation === GENERATIONS[1];
  const name = params.name ?? params.uri;
  return {
    method: 'POST',
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: isModern ? { ...params, _meta } : params }),
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': generation,
      ...(isModern && { 'mcp-method': method, ...(name && { 'mcp-name': name }) }),
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    ...options,
  };
}

export const searchFor = (query, options = {}, rest = {}) =>
  message('tools/call', { name: 'search_files', arguments: { query, ...rest } }, options);

/** The text of a tool's reply, sent as JSON or as an event; or else the status and the body. */
export function textOf({ status, body }) {
  const { result } = status === 200 ? JSON.parse(body.replace(/^[\s\S]*?^data: /m, '')) : {};
  return result?.content[0].text ?? `${status} ${body}`;
}

export function onTheWire({ headers, body }) {
  const lines = Object.entries({ host: 'localhost', 'content-length': Buffer.byteLength(body), ...headers });
  return `POST /mcp HTTP/1.1\r\n${lines.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n${body}`;
}

/** A connection that has sent a request but for the last byte of its body. */
export async function unfinished(port, request) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  let reply = '';
  socket.on('data', (data) => {
    reply += data;
  });
  const closed = new Promise((resolve) => socket.on('close', () => resolve(reply)));
  const whole = onTheWire(request);
  await new Promise((resolve) => socket.write(whole.slice(0, -1), resolve));
  return { socket, closed, reply: () => reply, finish: () => socket.write(whole.slice(-1)) };
}

/** As `cp` would: every file is overwritten in place, the shards first. */
export function ship(from, to) {
  const shards = readdirSync(join(from, 'index.shards')).map((name) => join('index.shards', name));
  for (const name of [...shards, 'index.json']) copyFileSync(join(from, name), join(to, name));
}
