/** The page over HTTP: its files, and the answers to its questions. The endpoint that mounts it decides who may ask. */
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Incoming } from '../../mcp/http/endpoint.ts';
import { HttpError } from '../../mcp/http/http-error.ts';
import { Problem } from '../../problem.ts';
import type { PageSettings, Refusal } from '../views.ts';
import type { Questions } from './questions.ts';
import { refusalNotes } from './refusal-notes.ts';

/** Where the bundle puts the browser's side. */
const ASSETS = new URL('web/', import.meta.url);
const TYPES: Record<string, string | undefined> = { js: 'text/javascript', css: 'text/css', svg: 'image/svg+xml' };
const LEAST_COMPRESSED_BYTES = 1024;

/** `compressed` is absent for a body too small to gain by it. */
interface Body {
  type: string;
  plain: Buffer;
  compressed?: Buffer;
}

export class WebPage {
  private assetNames?: Promise<string[]>;
  /** Anybody may ask for these, so each is compressed only once. */
  private readonly assets = new Map<string, Promise<Body & { etag: string }>>();

  /** `settings` is asked for each time, since those for signing in come from the issuer. */
  constructor(
    private readonly questions: Questions,
    private readonly settings: () => PageSettings | Promise<PageSettings>,
  ) {}

  /** False for a path that is not the page's. Its own files hold nothing of the index, and so need no token. */
  async route(incoming: Incoming): Promise<boolean> {
    const { path, request, response, asCaller } = incoming;
    const [, question] = Object.entries(this.questions).find(([name]) => path === `/api/${name}`) ?? [];
    if (question)
      await asCaller((access, body) =>
        answer(incoming, (signal) => question(access, parseQuestion(request, body), signal)),
      );
    else if (path !== '/' && !path.startsWith('/assets/')) return false;
    else if (request.method !== 'GET' && request.method !== 'HEAD') {
      throw new HttpError(405, 'This is the web page. Use GET. The MCP endpoint is /mcp.', { allow: 'GET, HEAD' });
    } else if (path === '/') {
      const settings = await this.settings();
      const body = { type: 'text/html', plain: Buffer.from(pageHtml(settings)) };
      send(incoming, 200, body, { 'content-security-policy': securityPolicy(settings) });
    } else {
      const asset = await this.findAsset(path);
      const headers = { 'cache-control': 'no-cache', etag: asset.etag };
      if (request.headers['if-none-match'] === asset.etag) response.writeHead(304, headers).end();
      else send(incoming, 200, asset, headers);
    }
    return true;
  }

  /** The path is only looked up among the names that the bundle has made. */
  private async findAsset(path: string): Promise<Body & { etag: string }> {
    this.assetNames ??= readdir(ASSETS);
    const name = (await this.assetNames).find((each) => path === `/assets/${each}`);
    const type = name && TYPES[name.slice(name.lastIndexOf('.') + 1)];
    if (!name || !type) throw new HttpError(404, 'The page has no such file. Reload it.');
    const asset =
      this.assets.get(name) ??
      readFile(new URL(name, ASSETS)).then(async (plain) => ({
        ...(await bodyOf(type, plain)),
        etag: `W/"${createHash('sha256').update(plain).digest('base64url')}"`,
      }));
    this.assets.set(name, asset);
    return asset;
  }
}

/** A question is given up once the browser has gone on to another. */
async function answer(incoming: Incoming, ask: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
  const gone = new AbortController();
  incoming.response.once('close', () => gone.abort());
  const reply = async (status: number, json: unknown): Promise<void> =>
    send(incoming, status, await bodyOf('application/json', Buffer.from(JSON.stringify(json))));
  try {
    await reply(200, await ask(gone.signal));
  } catch (error) {
    if (gone.signal.aborted) return;
    if (!(error instanceof Problem)) throw error;
    await reply(422, { notes: refusalNotes(error) } satisfies Refusal);
  }
}

/** Another site's form cannot send this type, and its script may not without our leave. */
function parseQuestion({ method, headers }: IncomingMessage, body: Buffer): object {
  if (method !== 'POST') throw new HttpError(405, 'Use POST.', { allow: 'POST' });
  if (!headers['content-type']?.startsWith('application/json')) throw new HttpError(415, 'Send application/json.');
  try {
    return Object(JSON.parse(body.toString()));
  } catch {
    throw new HttpError(400, 'Parse error: send one JSON object, as UTF-8.');
  }
}

/** Only the page's own scripts and styles, and no connection but to this server and to the issuer's token endpoint. */
function securityPolicy(settings?: PageSettings): string {
  const signIn = settings?.command === 'serve' ? settings.signIn : undefined;
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    `connect-src 'self'${signIn ? ` ${new URL(signIn.tokenEndpoint).origin}` : ''}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Its addresses are relative, so that a proxy may serve it under any path. */
function pageHtml(settings: PageSettings): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>project-index</title>
<link rel="icon" href="assets/icon.svg">
<link rel="stylesheet" href="assets/styles.css">
<script type="module" src="assets/main.js"></script>
</head>
<body data-settings="${encodeURIComponent(JSON.stringify(settings))}">
<noscript>This page needs JavaScript. このページには JavaScript が必要です。</noscript>
</body>
</html>
`;
}

async function bodyOf(type: string, plain: Buffer): Promise<Body> {
  return { type, plain, compressed: plain.length < LEAST_COMPRESSED_BYTES ? undefined : await promisify(gzip)(plain) };
}

function send(
  { request, response }: Incoming,
  status: number,
  { type, plain, compressed }: Body,
  headers?: OutgoingHttpHeaders,
): void {
  const bytes = compressed && /\bgzip\b/.test(request.headers['accept-encoding'] ?? '') ? compressed : plain;
  response.writeHead(status, {
    'content-type': `${type}; charset=utf-8`,
    'content-length': bytes.length,
    ...(bytes === compressed && { 'content-encoding': 'gzip' }),
    vary: 'accept-encoding',
    'cache-control': 'no-store',
    'content-security-policy': securityPolicy(),
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-dns-prefetch-control': 'off',
    ...headers,
  });
  response.end(bytes);
}
