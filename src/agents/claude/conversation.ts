import type { z } from 'zod';
import type { Effort } from '../../core/values.ts';
import type { Environment } from '../../system/environment.ts';
import type { ToolCall } from './events.ts';
import type { Provider } from './provider.ts';

export interface ToolReply {
  text: string;
  /** A picture or a PDF for the model to look at. */
  media?: { mimeType: string; data: Buffer };
  isError?: boolean;
  /** The turn ends here, with no further call to the model. */
  endsTurn?: boolean;
}

/** A tool that the bot serves to Claude Code. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  /** Claude Code runs several calls of such a tool at once. */
  onlyReads?: boolean;
  /** Its reply may carry `media`. */
  showsMedia?: boolean;
  run(input: z.infer<z.ZodObject<Shape>>): Promise<ToolReply>;
}

/** Infers the type of `run`'s input from the schema. */
export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool as Tool;
}

export type Consent = { allow: true; input?: ToolCall['input'] } | { allow: false; reason: string };

/** Every tool call passes through here. */
export interface Gate {
  screen(call: ToolCall): Promise<Consent | 'ask'>;
  /** May take as long as the user does. */
  ask(call: ToolCall): Promise<Consent>;
}

export interface Conversation {
  cwd: string;
  /** The bot's own environment. Claude Code gets only a few of its variables. */
  env: Environment;
  provider: Provider;
  model?: string;
  /** `append` keeps Claude Code's own system prompt; `replace` does not. */
  system: { append: string } | { replace: string };
  /** Whether it can be resumed later. */
  lasting?: boolean;
  resume?: string;
  /** Newer models think whatever this says, and heed only `effort`. */
  thinking?: boolean;
  effort?: Effort;
  /** The bot's tools, by the name of the server that offers them. */
  servers?: Record<string, Tool[]>;
  aliases?: Record<string, string>;
  /** Claude Code's own tools, and the owner's. Without a gate, only the bot's tools can be called. */
  builtInTools?: string[];
  inherited?: { servers: Record<string, OwnerServer>; plugin?: string };
  gate?: Gate;
}

/** As little thought as the model allows. */
export const QUICK = { thinking: false, effort: 'low' } as const;

/** One of the owner's MCP servers. */
export type OwnerServer =
  | { command: string; args: string[]; env?: Record<string, string> }
  | { type: 'http' | 'sse'; url: string; headers?: Record<string, string> };
