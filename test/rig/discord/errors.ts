import { RESTJSONErrorCodes as Code } from 'discord.js';

/** An error as Discord words it. Unless it is `excused`, the bot is at fault and the test fails. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: number;
  readonly excused: boolean;

  constructor(status: number, code: number, message: string, { excused = false } = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.excused = excused;
  }

  toResponse() {
    return Response.json({ message: this.message, code: this.code }, { status: this.status });
  }
}

export const invalidBody = (reason: string, blame?: { excused: boolean }) =>
  new Refusal(400, Code.InvalidFormBodyOrContentType, `Invalid Form Body: ${reason}`, blame);

export class RateLimited extends Refusal {
  readonly #seconds: number;
  readonly #scope: string;

  constructor(seconds: number, scope: 'user' | 'global' | 'shared', code = 0) {
    super(429, code, 'You are being rate limited.', { excused: true });
    this.#seconds = seconds;
    this.#scope = scope;
  }

  override toResponse() {
    const global = this.#scope === 'global';
    const headers = {
      'Retry-After': String(Math.ceil(this.#seconds)),
      'X-RateLimit-Scope': this.#scope,
      ...(global && { 'X-RateLimit-Global': 'true' }),
    };
    const body = { message: this.message, code: this.code || undefined, retry_after: this.#seconds, global };
    return Response.json(body, { status: 429, headers });
  }
}
