import { DiscordAPIError } from 'discord.js';

export const UNAUTHORIZED = 401;

/** Whether Discord understood a request and said no, so that repeating it is useless. A dead token is no verdict on it. */
export function isRefusal(error: unknown, ...codes: number[]): error is DiscordAPIError {
  if (!(error instanceof DiscordAPIError) || error.status === UNAUTHORIZED) return false;
  return codes.length === 0 || codes.includes(Number(error.code));
}

/** For `catch`, where a refusal only means that there is no result. */
export function ignoreRefusal(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** For logs. The error itself holds the whole request, with its files and an interaction's token. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
