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
  error: { type: string; message: string; details?: { error_code: string } };
  /** In seconds. */
  retryAfter?: number;
  headers?: Record<string, string>;
  /** Given to `failAll`, it strikes only the models with this in their name. */
  family?: string;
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

export const review = (verdict: 'accept' | 'changes', ...findings: string[]) =>
  tool('mcp__team__review', { verdict, findings });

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

/** A subscription's weekly limit, on one family of models or on all. Claude Code heeds it only with `model.subscription`. */
export function usageLimit(family?: 'opus' | 'sonnet', resetsAt = Date.now() + 3 * 86_400_000): Failure {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': family ? `seven_day_${family}` : 'seven_day',
    'anthropic-ratelimit-unified-reset': String(Math.floor(resetsAt / 1000)),
  };
  return { ...apiError(429), headers, family };
}
