import { DiscordAPIError, DiscordjsErrorCodes, GatewayCloseCodes } from 'discord.js';
import { Complaint } from '../language/complaint.ts';
import type { ConnectionFacts } from '../language/en/faults.ts';
import type { Wording } from '../language/wording.ts';
import { isRefusal, UNAUTHORIZED } from './failures.ts';

type Kind = keyof Wording['faults']['discord'];

/** Why the bot cannot be on Discord. Its words are for the operator, and name the fix. */
export class ConnectionFailure extends Complaint {
  readonly kind: Kind;

  constructor(kind: Kind, facts: ConnectionFacts = {}, cause?: unknown) {
    super((t) => t.faults.discord[kind](facts), cause);
    this.kind = kind;
  }
}

export function explainFailure(error: unknown, apiUrl: string): ConnectionFailure {
  if (error instanceof ConnectionFailure) return error;
  if (isBadToken(error)) return new ConnectionFailure('token');
  const detail = error instanceof Error ? error.message || error.name : String(error);
  return new ConnectionFailure(isRefusal(error) ? 'refused' : 'unreachable', { detail, apiUrl }, error);
}

/** For the close codes after which the gateway must not be tried again. */
export function explainClose(code: GatewayCloseCodes): ConnectionFailure {
  if (code === GatewayCloseCodes.AuthenticationFailed) return new ConnectionFailure('token');
  if (code === GatewayCloseCodes.DisallowedIntents) return new ConnectionFailure('intent');
  return new ConnectionFailure('closed', { detail: String(code) });
}

function isBadToken(error: unknown): boolean {
  if (error instanceof DiscordAPIError) return error.status === UNAUTHORIZED;
  return error instanceof Error && 'code' in error && error.code === DiscordjsErrorCodes.TokenInvalid;
}
