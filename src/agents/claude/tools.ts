import type { z } from 'zod';

export interface ToolReply {
  text: string;
  isError?: boolean;
  /** The turn ends here, with no further call to the model. */
  endsTurn?: boolean;
}

/** A tool that the bot serves to Claude Code. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  run(input: z.infer<z.ZodObject<Shape>>): Promise<ToolReply>;
}

/** Infers the type of `run`'s input from the schema. */
export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool as Tool;
}
