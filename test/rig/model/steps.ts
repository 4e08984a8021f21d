// The words that scripts are written in. Spread a step to tune it: `{ ...bash('ls'), delayMs: 500 }`.
import { resolve } from 'node:path';
import type { ModelRequest } from './requests.ts';

export interface Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
}

interface Tuning {
  usage?: Usage;
  delayMs?: number;
}

export type Utterance = Tuning &
  ({ type: 'text'; text: string } | { type: 'tool_use'; name: string; input: (request: ModelRequest) => object });

export interface Failure extends Tuning {
  type: 'error';
  status: number;
  error: { type: string; message: string };
  /** In seconds. */
  retryAfter?: number;
}

/** One response: a block, several blocks, an error, or a function that decides when it is asked. */
export type Step = Utterance | Utterance[] | Failure | ((request: ModelRequest) => Step | Promise<Step>);

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const text = (words: string): Utterance => ({ type: 'text', text: words });

export const tool = (name: string, input: object = {}): Utterance => ({ type: 'tool_use', name, input: () => input });

export const bash = (command: string, extra: object = {}) => tool('Bash', { command, ...extra });

export const report = (status: 'progress' | 'done' | 'blocked' | 'failed', summary: string, artifacts?: string[]) =>
  tool('mcp__team__report', { status, summary, artifacts });

/** Writes a file, at a path relative to the conversation's working folder. */
export const write = (path: string, content: string): Utterance => ({
  type: 'tool_use',
  name: 'Write',
  input({ cwd }) {
    if (!cwd) throw new Error(`Cannot place ${path}: the request names no working directory`);
    return { file_path: resolve(cwd, path), content };
  },
});

export function apiError(
  status: number,
  details: { type?: string; message?: string; retryAfter?: number } = {},
): Failure {
  const { type = ERROR_TYPES[status] ?? 'api_error', message = `Scripted ${type}`, retryAfter } = details;
  return { type: 'error', status, error: { type, message }, retryAfter };
}
