import { DiscordAPIError, DiscordjsErrorCodes, GatewayCloseCodes } from 'discord.js';
import { UserError } from '../core/errors.ts';
import { messageOf } from '../system/errors.ts';
import { isRefusal, UNAUTHORIZED } from './failures.ts';

/** Why the bot cannot be on Discord. */
export function explainFailure(error: unknown, apiUrl: string): UserError {
  if (error instanceof UserError) return error;
  if (isBadToken(error)) return new UserError({ code: 'discord-token' });
  const code = isRefusal(error) ? 'discord-refused' : 'discord-unreachable';
  return new UserError({ code, detail: messageOf(error), apiUrl }, error);
}

/** For the close codes after which the gateway must not be tried again. */
export function explainClose(closeCode: GatewayCloseCodes): UserError {
  if (closeCode === GatewayCloseCodes.AuthenticationFailed) return new UserError({ code: 'discord-token' });
  if (closeCode === GatewayCloseCodes.DisallowedIntents) return new UserError({ code: 'discord-intent' });
  return new UserError({ code: 'discord-closed', closeCode });
}

function isBadToken(error: unknown): boolean {
  if (error instanceof DiscordAPIError) return error.status === UNAUTHORIZED;
  return error instanceof Error && 'code' in error && error.code === DiscordjsErrorCodes.TokenInvalid;
}
