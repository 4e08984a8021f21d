import type { SDKAPIRetryMessage, SDKAssistantMessageError, SDKMessage } from '@anthropic-ai/claude-agent-sdk/core';
import type { ModelTrouble } from '../../core/values.ts';

export interface ToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

/** Everything that Claude Code's stream means to the bot. */
export type ClaudeEvent =
  | { type: 'opened'; session: string }
  /** A message from the bot has gone into the conversation. */
  | { type: 'taken-up'; message: string }
  | { type: 'responded' }
  | { type: 'spent'; usd: number }
  | ({ type: 'tool-called' } & ToolCall)
  | { type: 'tool-ended'; id: string; text: string; isError: boolean }
  | { type: 'turn-ended'; text: string }
  /** The API is failing in a way that hits every conversation alike. */
  | { type: 'trouble'; cause: ModelTrouble; detail: string; retryInMs?: number; retryAt?: number }
  /** The API refused this conversation's request, and would again. */
  | { type: 'refused'; detail: string }
  | { type: 'conversation-lost' }
  | { type: 'crashed'; detail: string };

/** Sent by Claude Code, but missing from the SDK's types. */
type Lifecycle = { type: 'command_lifecycle'; command_uuid: string; state: string };

const TROUBLE: Partial<Record<SDKAssistantMessageError, ModelTrouble>> = {
  authentication_failed: 'credentials',
  cloud_credential_error: 'credentials',
  oauth_org_not_allowed: 'credentials',
  account_on_hold: 'credentials',
  verification_required: 'credentials',
  billing_error: 'credit',
  rate_limit: 'limit',
  overloaded: 'outage',
  server_error: 'outage',
};

/** Claude Code rides out a blip by itself. Past this it would sit retrying for minutes, holding a process. */
const BLIP = { retries: 2, delayMs: 20_000 };

export function translate(message: SDKMessage | Lifecycle): ClaudeEvent[] {
  switch (message.type) {
    case 'command_lifecycle':
      return message.state === 'started' ? [{ type: 'taken-up', message: message.command_uuid }] : [];
    case 'stream_event':
      return message.event.type === 'message_stop' ? [{ type: 'responded' }] : [];
    case 'system':
      if (message.subtype === 'init') return [{ type: 'opened', session: message.session_id }];
      return message.subtype === 'api_retry' ? fromRetry(message) : [];
    case 'assistant':
      return fromAssistant(message);
    case 'user':
      return fromToolResults(message);
    case 'rate_limit_event': {
      const { status, resetsAt, isUsingOverage } = message.rate_limit_info;
      if (status !== 'rejected' || isUsingOverage) return [];
      return [{ type: 'trouble', cause: 'limit', detail: 'usage limit reached', retryAt: resetsAt && resetsAt * 1000 }];
    }
    case 'result':
      return [fromResult(message)];
    default:
      return [];
  }
}

function fromRetry(retry: SDKAPIRetryMessage): ClaudeEvent[] {
  const cause = TROUBLE[retry.error] ?? 'outage';
  const mayPass = cause === 'limit' || cause === 'outage';
  if (mayPass && retry.attempt <= BLIP.retries && retry.retry_delay_ms <= BLIP.delayMs) return [];
  const detail = `${retry.error_status ?? 'no answer'} (${retry.error})`;
  return [{ type: 'trouble', cause, detail, retryInMs: retry.retry_delay_ms }];
}

function fromAssistant({ error, message }: SDKMessage & { type: 'assistant' }): ClaudeEvent[] {
  const cause = error && TROUBLE[error];
  if (cause) return [{ type: 'trouble', cause, detail: textOf(message.content) }];
  return message.content.flatMap((block) =>
    block.type === 'tool_use'
      ? { type: 'tool-called', id: block.id, name: block.name, input: block.input as ToolCall['input'] }
      : [],
  );
}

function fromToolResults({ message: { content } }: SDKMessage & { type: 'user' }): ClaudeEvent[] {
  if (typeof content === 'string') return [];
  return content.flatMap((block) =>
    block.type === 'tool_result'
      ? { type: 'tool-ended', id: block.tool_use_id, text: textOf(block.content ?? ''), isError: !!block.is_error }
      : [],
  );
}

function fromResult(result: SDKMessage & { type: 'result' }): ClaudeEvent {
  // An error from the API arrives as a success.
  if (result.subtype === 'success')
    return result.is_error ? { type: 'refused', detail: result.result } : { type: 'turn-ended', text: result.result };
  if (result.startup_failure_reason === 'resume_target_not_found') return { type: 'conversation-lost' };
  return { type: 'crashed', detail: result.errors.join('; ') || result.subtype };
}

function textOf(content: string | { type: string; text?: string }[]): string {
  return typeof content === 'string' ? content : content.map(({ type, text }) => text ?? `[${type}]`).join('\n');
}
