import { Readable } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { DELAYS } from '../../core/limits.ts';
import { readBounded } from '../../system/bounded-output.ts';
import type { Environment } from '../../system/environment.ts';
import type { AgentDeps } from '../deps.ts';
import type { OwnerServer } from './conversation.ts';
import { ownerServers } from './inherit.ts';
import { programEnvironment } from './provider.ts';

/** Calls a tool of one of the owner's MCP servers, for a member whose own process has ended while it waited. */
export async function callOwnerTool(
  deps: AgentDeps,
  { tool, input }: { tool: string; input: string },
  signal: AbortSignal,
): Promise<string> {
  const found = Object.entries(ownerServers(deps)).find(([name]) => tool.startsWith(prefixOf(name)));
  if (!found) throw new Error(`${tool} is no longer offered.`);
  const [name, server] = found;
  const client = new Client({ name: 'teamlead', version: '1' });
  await using _closing = { [Symbol.asyncDispose]: () => client.close() };
  await client.connect(transportOf(server, deps.env), { signal });

  const { tools } = await client.listTools(undefined, { signal });
  const called =
    tools.find((offered) => prefixOf(name) + asClaudeCodeSpells(offered.name) === tool)?.name ??
    tool.slice(prefixOf(name).length);
  const result = await client.callTool({ name: called, arguments: JSON.parse(input) }, undefined, {
    signal,
    timeout: DELAYS.command,
  });
  const { content, isError } = CallToolResultSchema.parse(result);
  const text = content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
  return readBounded(Readable.from([Buffer.from(isError ? `It failed: ${text}` : text)], { objectMode: false }));
}

function transportOf(server: OwnerServer, env: Environment): Transport {
  if ('command' in server) {
    return new StdioClientTransport({
      ...server,
      env: { ...(programEnvironment(env) as Record<string, string>), ...server.env },
      stderr: 'ignore',
    });
  }
  const Remote = server.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(server.url), { requestInit: { headers: server.headers } });
}

function prefixOf(server: string): string {
  return `mcp__${asClaudeCodeSpells(server)}__`;
}

function asClaudeCodeSpells(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}
