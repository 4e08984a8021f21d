import type { Incoming } from '../serve.ts';

interface Block {
  type: string;
  text?: string;
  input?: unknown;
  content?: Content;
}

type Content = string | Block[];

interface Body {
  model: string;
  stream?: boolean;
  thinking?: { type: string };
  output_config?: { effort?: string };
  system?: Content;
  tools?: { name: string }[];
  messages: { role: 'user' | 'assistant' | 'system'; content: Content }[];
}

export type ModelRequest = ReturnType<typeof readRequest>;

/** Claude Code puts this in the model's mouth when it resumes a conversation that was cut off. */
const FILLER_TURN = 'No response requested.';

export function readRequest({ headers, body: raw }: Incoming) {
  const body: Body = JSON.parse(String(raw));
  const from = (role: string) => body.messages.filter((message) => message.role === role).map(({ content }) => content);
  const tools = body.tools?.map(({ name }) => name) ?? [];
  const system = textOf(body.system ?? '');
  const text = body.messages.map(({ content }) => textOf(content)).join('\n');
  const results = from('user').map((content) => blocksOf(content).filter(({ type }) => type === 'tool_result'));
  return {
    role: roleOf(tools),
    session: headers['x-claude-code-session-id'] ?? '',
    /** How many times the model has spoken in this conversation. */
    turn: from('assistant').filter((content) => textOf(content) !== FILLER_TURN).length,
    cwd: /Primary working directory: (.+)/.exec(`${system}\n${text}`)?.[1],
    firstPrompt: textOf(
      blocksOf(from('user')[0] ?? '').filter((block) => !block.text?.startsWith('<system-reminder>')),
    ),
    lastResult: textOf(results.findLast((blocks) => blocks.length) ?? ''),
    text,
    system,
    tools,
    body,
    bytes: raw.length,
    headers,
    at: Date.now(),
  };
}

function roleOf(tools: string[]) {
  if (tools.includes('mcp__team__review')) return 'reviewer' as const;
  return tools.some((name) => name.startsWith('mcp__team__')) ? ('member' as const) : ('lead' as const);
}

const blocksOf = (content: Content): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function textOf(content: Content): string {
  return blocksOf(content)
    .map((block) => block.text ?? (block.content ? textOf(block.content) : (JSON.stringify(block.input) ?? '')))
    .join('\n');
}
