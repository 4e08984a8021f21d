import {
  createSdkMcpServer,
  type HookCallback,
  type HookCallbackMatcher,
  type McpServerConfig,
  tool,
} from '@anthropic-ai/claude-agent-sdk/core';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Tool } from './conversation.ts';

/** The longest that a timer allows. A command has its own time limit, and Claude Code's must not come first. */
const CALL_TIMEOUT_MS = 2 ** 31 - 1;

/** Otherwise Claude Code may abort a silent call, move it to the background, or put its long result in a file. */
const LEAVE_CALLS_ALONE = {
  CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: '0',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  MAX_MCP_OUTPUT_TOKENS: '100000',
};

const callDetails = z.object({ _meta: z.object({ 'claudecode/toolUseId': z.string() }) });

interface ServedTools {
  mcpServers: Record<string, McpServerConfig>;
  env: Record<string, string>;
  afterCall: HookCallbackMatcher[];
}

/** Offers the bot's tools to Claude Code, as MCP servers in the bot's own process. */
export function serveTools(servers: Record<string, Tool[]>): ServedTools {
  // Claude Code saves a PDF in an MCP result to a file. Only a hook can put one before the model.
  const documents = new Map<string, object[]>();

  async function call({ run }: Tool, input: Record<string, unknown>, details: unknown): Promise<CallToolResult> {
    const { text, media, isError, endsTurn } = await run(input);
    const content: CallToolResult['content'] = [{ type: 'text', text }];
    if (media?.mimeType === 'application/pdf') {
      const source = { type: 'base64', media_type: media.mimeType, data: media.data.toString('base64') };
      documents.set(callDetails.parse(details)._meta['claudecode/toolUseId'], [
        ...content,
        { type: 'document', source },
      ]);
    } else if (media) {
      content.push({ type: 'image', mimeType: media.mimeType, data: media.data.toString('base64') });
    }
    return { content, isError, _meta: endsTurn ? { 'claude/endTurn': true } : undefined };
  }

  const showDocument: HookCallback = async (_hook, id = '') => {
    const updatedToolOutput = documents.get(id);
    documents.delete(id);
    return updatedToolOutput ? { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } } : {};
  };

  function serve(name: string, tools: Tool[]): McpServerConfig {
    return createSdkMcpServer({
      name,
      alwaysLoad: true,
      timeout: CALL_TIMEOUT_MS,
      tools: tools.map((served) =>
        tool(served.name, served.description, served.input, (input, details) => call(served, input, details), {
          annotations: { readOnlyHint: served.onlyReads },
        }),
      ),
    });
  }

  const entries = Object.entries(servers);
  return {
    mcpServers: Object.fromEntries(entries.map(([name, tools]) => [name, serve(name, tools)])),
    env: LEAVE_CALLS_ALONE,
    afterCall: entries.flatMap(([server, tools]) =>
      tools
        .filter(({ showsMedia }) => showsMedia)
        .map(({ name }) => ({ matcher: `mcp__${server}__${name}`, hooks: [showDocument] })),
    ),
  };
}
