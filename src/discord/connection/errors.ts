import { DiscordAPIError, DiscordjsErrorCodes, GatewayCloseCodes } from 'discord.js';
import { UserError } from '../../core/errors.ts';
import { messageOf } from '../../system/errors.ts';

export const UNAUTHORIZED = 401;

/** Whether Discord rejected this request, so repeating it is useless. A 401 is about the token, not the request. */
export function isRefusal(error: unknown, ...codes: number[]): error is DiscordAPIError {
  if (!(error instanceof DiscordAPIError) || error.status === UNAUTHORIZED) return false;
  return codes.length === 0 || codes.includes(Number(error.code));
}

/** For `catch`, where a refusal only means that there is no result. */
export function ignoreRefusal(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** Log this and not the error, which holds the whole request, including its files and an interaction's token. */
export function stackOf(error: unknown): string {
  return (Error.isError(error) && error.stack) || messageOf(error);
}

/** Turns a failure to reach Discord into an error that tells the user what to fix. */
export function connectionError(error: unknown, apiUrl: string): UserError {
  if (error instanceof UserError) return error;
  if (isBadToken(error)) return new UserError({ code: 'discord-token' });
  const code = isRefusal(error) ? 'discord-refused' : 'discord-unreachable';
  return new UserError({ code, detail: messageOf(error), apiUrl }, error);
}

/** For the close codes after which the gateway must not be tried again. */
export function closeError(closeCode: GatewayCloseCodes): UserError {
  if (closeCode === GatewayCloseCodes.AuthenticationFailed) return new UserError({ code: 'discord-token' });
  if (closeCode === GatewayCloseCodes.DisallowedIntents) return new UserError({ code: 'discord-intent' });
  return new UserError({ code: 'discord-closed', closeCode });
}

function isBadToken(error: unknown): boolean {
  if (error instanceof DiscordAPIError) return error.status === UNAUTHORIZED;
  return error instanceof Error && 'code' in error && error.code === DiscordjsErrorCodes.TokenInvalid;
}
