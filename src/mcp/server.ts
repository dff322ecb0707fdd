/** The MCP server for one caller, over any transport: its tools, its resources and its instructions. */
import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { version } from '../../package.json';
import { log } from '../log.ts';
import { errorStack, Problem } from '../problem.ts';
import type { IndexAccess } from '../tools/index-access.ts';
import { errorText } from '../tools/render/refusal-words.ts';
import { searchTool, TOOLS, type Tool } from '../tools/tools.ts';
import { instructionsFor, projectsSentence } from './introduction.ts';
import { offerResources } from './resources.ts';

/**
 * Lists a tool's arguments in the fewest tokens, without the bounds that Codex would drop anyway. It lets everything
 * through, because the tool checks its arguments itself, with errors that say what to do.
 */
function listedSchema(tool: Tool): StandardSchemaWithJSON<unknown, object> {
  const { properties, required } = z.toJSONSchema(tool.arguments, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  const json = () => ({ type: 'object', properties, required });
  const validate = (value: unknown) => ({ value: Object(value) as object });
  return { '~standard': { version: 1, vendor: 'project-index', validate, jsonSchema: { input: json, output: json } } };
}

const LISTED_TOOLS = TOOLS.map((tool) => ({ tool, inputSchema: listedSchema(tool) }));

/** Without it, Claude Code shows a model only a tool's name until the model searches for the tool. */
const LOADED_AT_ONCE = { 'anthropic/alwaysLoad': true };

export function createServer(access: IndexAccess): McpServer {
  const server = new McpServer(
    { name: 'project-index', version },
    { instructions: instructionsFor(access), capabilities: { tools: { listChanged: false } } },
  );
  for (const { tool, inputSchema } of LISTED_TOOLS) {
    const description = tool === searchTool ? `${tool.description} ${projectsSentence(access)}` : tool.description;
    const definition = { description, inputSchema, annotations: { readOnlyHint: true }, _meta: LOADED_AT_ONCE };
    server.registerTool(tool.name, definition, (args, context) => callTool(access, tool, args, context.mcpReq.signal));
  }
  offerResources(server, access, (error, signal) => {
    logIfUnexpected(error, signal);
    return errorText(error, 'protocol error');
  });
  return server;
}

async function callTool(access: IndexAccess, tool: Tool, args: object, signal: AbortSignal): Promise<CallToolResult> {
  try {
    const { text, isError } = await tool.run(access, args, signal);
    return { content: [{ type: 'text', text }], ...(isError && { isError }) };
  } catch (error) {
    logIfUnexpected(error, signal);
    return { content: [{ type: 'text', text: errorText(error, 'tool result') }], isError: true };
  }
}

/** The client is told only that the server failed, so the cause must go to the log. */
function logIfUnexpected(error: unknown, signal: AbortSignal): void {
  if (!(error instanceof Problem || signal.aborted)) log(errorStack(error));
}
