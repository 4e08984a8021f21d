import { DiscordAPIError, DiscordjsErrorCodes, GatewayCloseCodes } from 'discord.js';

type Kind = 'token' | 'intent' | 'unreachable' | 'refused';

const PORTAL = 'https://discord.com/developers/applications';
const UNAUTHORIZED = 401;

/** Why the bot cannot be on Discord. The message is for the operator, and names the fix. */
export class ConnectionFailure extends Error {
  readonly kind: Kind;

  constructor(kind: Kind, message: string, cause?: unknown) {
    super(message, { cause });
    this.kind = kind;
  }
}

export function explainFailure(error: unknown, apiUrl: string): ConnectionFailure {
  if (error instanceof ConnectionFailure) return error;
  if (isBadToken(error)) return explainClose(GatewayCloseCodes.AuthenticationFailed);
  const detail = error instanceof Error ? error.message || error.name : String(error);
  if (isRefusal(error)) {
    const advice = `Check that DISCORD_API_URL (${apiUrl}) is Discord's API and that DISCORD_TOKEN is a bot's token.`;
    return new ConnectionFailure('refused', `Discord refused the bot (${detail}). ${advice}`, error);
  }
  const advice = 'Check the network and DISCORD_API_URL; behind a proxy, set HTTPS_PROXY.';
  return new ConnectionFailure('unreachable', `Discord is unreachable at ${apiUrl} (${detail}). ${advice}`, error);
}

/** For the close codes after which the gateway must not be tried again. */
export function explainClose(code: GatewayCloseCodes): ConnectionFailure {
  if (code === GatewayCloseCodes.AuthenticationFailed) {
    const advice = `Open ${PORTAL}, choose Bot, then Reset Token, and set DISCORD_TOKEN to the new one.`;
    return new ConnectionFailure('token', `Discord rejected the token. ${advice}`);
  }
  if (code === GatewayCloseCodes.DisallowedIntents) {
    const advice = `Open ${PORTAL}, choose Bot and switch on Message Content Intent, or start again to run without it.`;
    return new ConnectionFailure('intent', `Discord refused the Message Content intent. ${advice}`);
  }
  return new ConnectionFailure('refused', `Discord closed the gateway for good (code ${code}). Update teamlead.`);
}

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

function isBadToken(error: unknown): boolean {
  if (error instanceof DiscordAPIError) return error.status === UNAUTHORIZED;
  return error instanceof Error && 'code' in error && error.code === DiscordjsErrorCodes.TokenInvalid;
}
