import { z } from 'zod';
import type { PrivateHome } from './home.ts';

export interface ShellSettings {
  bash: string;
  workspace: string;
  /** Holds the shell's lasting state, and the files through which a command is handed over. */
  stateFolder: string;
  outputFolder: string;
  env: Record<string, string>;
}

export interface Inputs {
  configure: ShellSettings & { home: PrivateHome | undefined; tmpLink: string | undefined };
  prepare: Pick<Inputs['start'], 'name' | 'env'>;
  /** `env` is for this command alone. */
  start: { name: string; command: string; env: Record<string, string>; background: boolean; fresh: boolean };
  wait: { name: string };
  stop: { name: string };
  read: { path: string; offset: number; length: number };
  find: { folder: string; patterns: string[] };
  write: { path: string; base64: string };
  /** Connections to this port of the sandbox's loopback go to one of the bot's unix sockets. */
  forward: { port: number; socket: string };
}

const Text = z.string().max(20_000);

/** A member can take over the supervisor, so every answer is checked. */
export const OUTPUTS = {
  configure: z.object({}),
  prepare: z.object({}),
  start: z.object({ pid: z.int().positive() }),
  wait: z.object({
    exitCode: z.int(),
    /** Someone ended the process that stands for the whole command. */
    wasKilled: z.boolean(),
    output: Text,
    hasFile: z.boolean(),
    /** No process is left in the sandbox but the supervisor, so the command cannot have left a job. */
    isAlone: z.boolean(),
  }),
  /** For a command that was killed: its output with the last words of its processes. */
  stop: z.object({ output: Text.optional() }),
  read: z.object({ base64: z.string(), size: z.int().nonnegative() }),
  find: z.object({ names: z.array(Text).max(1000) }),
  write: z.object({}),
  forward: z.object({}),
} satisfies Record<Method, z.ZodType>;

export const Reply = z.object({
  id: z.int(),
  value: z.unknown().optional(),
  error: z.object({ message: z.string().max(5000), code: z.string().max(100).optional() }).optional(),
});

export type Method = keyof Inputs;
export type Output<Name extends Method> = z.infer<(typeof OUTPUTS)[Name]>;
export type Handlers = { [Name in Method]: (input: Inputs[Name]) => Promise<Output<Name>> };

export interface Request {
  id: number;
  method: Method;
  input: Inputs[Method];
}
