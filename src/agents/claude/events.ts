import type {
  SDKAPIRetryMessage,
  SDKAssistantMessageError,
  SDKMessage,
  SDKRateLimitInfo,
} from '@anthropic-ai/claude-agent-sdk/core';
import type { ModelTrouble } from '../../core/values.ts';

export interface ToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

export type SpendEvent = { type: 'spent'; usd: number } | { type: 'spend-unknown'; detail: string };

/** Everything that Claude Code's stream means to the bot. */
export type ClaudeEvent =
  | { type: 'opened'; session: string }
  /** A message from the bot has gone into the conversation. */
  | { type: 'taken-up'; message: string }
  | { type: 'responded' }
  /** A summary has taken the place of the earlier messages. */
  | { type: 'compacted' }
  | SpendEvent
  | ({ type: 'tool-called' } & ToolCall)
  | { type: 'tool-ended'; id: string; text: string; isError: boolean }
  | { type: 'turn-ended'; text: string }
  /** The API is failing in a way that hits every conversation alike, or all those with one `family` of model. */
  | { type: 'trouble'; cause: ModelTrouble; detail: string; retryInMs?: number; retryAt?: number; family?: string }
  /** The API refused the request, and would again. The cause may lie with this conversation or with the account. */
  | { type: 'refused'; detail: string; status?: number }
  | { type: 'conversation-lost' }
  | { type: 'crashed'; detail: string };

/** Sent by Claude Code, but missing from the SDK's types. */
type Lifecycle = { type: 'command_lifecycle'; command_uuid: string; state: string };
type Assistant = SDKMessage & { type: 'assistant'; api_error_status?: number; api_error_code?: string };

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

/** The limits of a subscription that leave its other models free. */
const FAMILIES: Partial<Record<NonNullable<SDKRateLimitInfo['rateLimitType']>, string>> = {
  seven_day_opus: 'opus',
  seven_day_sonnet: 'sonnet',
  seven_day_overage_included: 'fable',
};

const PAYMENT_REQUIRED = 402;
const FORBIDDEN = 403;

/** Claude Code rides out a blip by itself. Past this it would sit retrying for minutes, holding a process. */
export const BLIP = { retries: 2, delayMs: 20_000 };

export function translate(message: SDKMessage | Lifecycle): ClaudeEvent[] {
  switch (message.type) {
    case 'command_lifecycle':
      return message.state === 'started' ? [{ type: 'taken-up', message: message.command_uuid }] : [];
    case 'stream_event':
      return message.event.type === 'message_stop' ? [{ type: 'responded' }] : [];
    case 'system':
      if (message.subtype === 'init') return [{ type: 'opened', session: message.session_id }];
      if (message.subtype === 'compact_boundary') return [{ type: 'compacted' }];
      return message.subtype === 'api_retry' ? fromRetry(message) : [];
    case 'assistant':
      return fromAssistant(message);
    case 'user':
      return fromToolResults(message);
    case 'rate_limit_event':
      return fromLimit(message.rate_limit_info);
    case 'result':
      return [fromResult(message)];
    default:
      return [];
  }
}

function fromLimit({ status, resetsAt, isUsingOverage, rateLimitType }: SDKRateLimitInfo): ClaudeEvent[] {
  if (status !== 'rejected' || isUsingOverage) return [];
  const family = rateLimitType && FAMILIES[rateLimitType];
  const detail = `${family ?? 'usage'} limit reached`;
  return [{ type: 'trouble', cause: 'limit', detail, retryAt: resetsAt && resetsAt * 1000, family }];
}

function fromRetry({ error, error_status: status, retry_delay_ms: retryInMs }: SDKAPIRetryMessage): ClaudeEvent[] {
  if (retryInMs <= BLIP.delayMs) return [];
  return [
    { type: 'trouble', cause: TROUBLE[error] ?? 'outage', detail: `${status ?? 'no answer'} (${error})`, retryInMs },
  ];
}

function causeOf({ error, api_error_status: status, api_error_code: code }: Assistant): ModelTrouble | undefined {
  if (status === PAYMENT_REQUIRED) return 'credit';
  // It comes as a 429, but waiting a few minutes will not lift it.
  if (code?.endsWith('spend_limit_reached')) return 'refused';
  // Claude Code takes any 403 for a bad key, though it may be about the region, the model or the request.
  if (status === FORBIDDEN && error === 'authentication_failed') return undefined;
  return error && TROUBLE[error];
}

function fromAssistant(assistant: Assistant): ClaudeEvent[] {
  const { message } = assistant;
  const cause = causeOf(assistant);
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
  if (result.subtype === 'success') {
    // An error from the API arrives as a success.
    if (result.is_error)
      return { type: 'refused', detail: result.result, status: result.api_error_status ?? undefined };
    return { type: 'turn-ended', text: result.result };
  }
  if (result.startup_failure_reason === 'resume_target_not_found') return { type: 'conversation-lost' };
  return { type: 'crashed', detail: result.errors.join('; ') || result.subtype };
}

function textOf(content: string | { type: string; text?: string }[]): string {
  return typeof content === 'string' ? content : content.map(({ type, text }) => text ?? `[${type}]`).join('\n');
}
