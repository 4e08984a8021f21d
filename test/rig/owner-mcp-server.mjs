// An MCP server such as an owner might have set up. Its one tool says where it was started.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'notes', version: '1.0.0' });
server.registerTool('where', {}, () => ({ content: [{ type: 'text', text: process.cwd() }] }));
await server.connect(new StdioServerTransport());
