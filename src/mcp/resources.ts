/** Offers what `read_file` reads as MCP resources, with completion of paths, for clients that attach files. */
import { unescape as percentDecode } from 'node:querystring';
import { type McpServer, ProtocolError, ProtocolErrorCode, type Resource } from '@modelcontextprotocol/server';
import { MAX_ARGUMENT_CHARS } from '../limits.ts';
import { Problem } from '../problem.ts';
import { isHistory, tidyPath } from '../search/paths.ts';
import { bytesOf } from '../text/clip.ts';
import type { Call, IndexAccess } from '../tools/index-access.ts';
import { refuse } from '../tools/render/refusal-words.ts';
import { withNoLines } from '../tools/reply/remark.ts';
import { readTool } from '../tools/tools.ts';

const URI_START = 'project-index:///';
/** The protocol's own limit. */
const MAX_COMPLETIONS = 100;

const TEMPLATE = {
  name: 'file',
  // Not `{+path}`, which leaves the `#`, `?`, `%` and brackets of a file's name unescaped.
  uriTemplate: `${URI_START}{path}`,
  description: 'A file or folder of an indexed project, as project/path. Add :first-last for some of its lines.',
  mimeType: 'text/plain',
};

/**
 * The handlers are our own because the SDK's rewrite a URI through `URL`, pass any
 * error's message on to the client, and give a completion no signal to stop on.
 */
export function offerResources(
  { server }: McpServer,
  access: IndexAccess,
  explain: (error: unknown, signal: AbortSignal) => string,
): void {
  async function answer<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const code = error instanceof Problem ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
      throw new ProtocolError(code, explain(error, signal));
    }
  }

  const record = (tool: string, args: object, paths: readonly string[]): void =>
    access.record({ tool, arguments: args, served: paths.map(withNoLines) });

  server.registerCapabilities({ resources: { listChanged: false }, completions: {} });
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [TEMPLATE] }));

  server.setRequestHandler('resources/list', ({ method }, { mcpReq: { signal } }) =>
    answer(signal, async () => {
      const resources = await access.withCall(signal, overviews).catch(noneWithoutIndex);
      const names = resources.map(({ name }) => name);
      record(method, {}, names);
      return { resources };
    }),
  );

  server.setRequestHandler('resources/read', ({ params: { uri } }, { mcpReq: { signal } }) =>
    answer(signal, async () => {
      if (!uri.startsWith(URI_START)) throw refuse({ kind: 'no such resource', uriStart: URI_START });
      const { text } = await readTool.run(access, { path: percentDecode(uri.slice(URI_START.length)) }, signal);
      return { contents: [{ uri, mimeType: TEMPLATE.mimeType, text }] };
    }),
  );

  server.setRequestHandler('completion/complete', ({ method, params: { ref, argument } }, { mcpReq: { signal } }) =>
    answer(signal, async () => {
      if (ref.type !== 'ref/resource' || ref.uri !== TEMPLATE.uriTemplate || argument.name !== 'path') {
        throw refuse({ kind: 'not completable', uriTemplate: TEMPLATE.uriTemplate });
      }
      if (argument.value.length > MAX_ARGUMENT_CHARS) throw refuse({ kind: 'completion too long' });
      const completion = await access.withCall(signal, (call) => complete(call, argument.value));
      record(method, { path: argument.value }, completion.values);
      return { completion };
    }),
  );
}

/** Clients ask for the list as they connect, perhaps before the first build. A read names the cause. */
function noneWithoutIndex(error: unknown): [] {
  if (error instanceof Problem) return [];
  throw error;
}

async function overviews({ searcher }: Call): Promise<Resource[]> {
  return [...searcher.projects, ...searcher.pastTrees].map((project) => ({
    uri: URI_START + encodeURIComponent(project.name),
    name: project.name,
    title: `${project.name}: ${isHistory(project) ? 'commits' : 'overview'}`,
    description: project.description,
    mimeType: TEMPLATE.mimeType,
  }));
}

async function complete(call: Call, typed: string): Promise<{ values: string[]; hasMore: boolean }> {
  const values = new Set<string>();
  let room = call.maxReplyBytes;
  for await (const value of candidates(call, tidyPath(typed).toLowerCase())) {
    if (values.has(value)) continue;
    room -= bytesOf(value);
    if (values.size === MAX_COMPLETIONS || room < 0) return { values: [...values], hasMore: true };
    values.add(value);
  }
  return { values: [...values], hasMore: call.pacer.timedOut };
}

/** What continues the typed path by one step, as in a shell; failing that, the files whose path contains it. */
async function* candidates({ searcher, pacer }: Call, typed: string): AsyncGenerator<string> {
  const containing: string[] = [];
  let step: string | undefined;
  // A version's files are offered only once its project's name and an `@` have been typed.
  const versions = searcher.pastTrees.filter(({ parent }) => typed.startsWith(`${parent.toLowerCase()}@`));
  for (const { name, files } of [...searcher.projects, ...versions]) {
    const depth = Math.max(typed.split('/').length, name.split('/').length);
    for (const file of files) {
      if (pacer.due && !(await pacer.proceed())) return;
      const path = `${name}/${file}`;
      if (step?.endsWith('/') && path.startsWith(step)) continue;
      const at = path.toLowerCase().indexOf(typed);
      if (at === 0) {
        const steps = path.split('/');
        step = steps.slice(0, depth).join('/') + (steps.length > depth ? '/' : '');
        yield step;
      } else if (at > 0 && containing.length <= MAX_COMPLETIONS) containing.push(path);
    }
  }
  if (step === undefined) yield* containing;
}
