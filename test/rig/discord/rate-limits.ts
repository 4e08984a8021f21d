import { RateLimited } from './errors.ts';
import type { State } from './state.ts';

const GLOBAL = { writes: 50, perMs: 1000 };

/** Fixed windows in real time, which is the time that the client waits in. */
export class RateLimits {
  readonly #windows = new Map<string, { used: number; endsAt: number }>();
  readonly #perChannel: typeof GLOBAL;

  constructor({ options }: State) {
    this.#perChannel = options.rateLimit;
  }

  /** Counts a request and describes its bucket in `headers`. Throws if it is one too many. */
  admit(method: string, path: string, headers: Headers) {
    if (/^\/(interactions|webhooks)\//.test(path)) return;
    const global = this.#take('global', GLOBAL);
    if (global.remaining < 0) throw new RateLimited(global.seconds, 'global');

    const channelId = /^\/channels\/(\d+)\/messages/.exec(path)?.[1];
    if (method === 'GET' || !channelId) return;
    const { remaining, seconds } = this.#take(channelId, this.#perChannel);
    headers.set('X-RateLimit-Bucket', 'channel-writes');
    headers.set('X-RateLimit-Limit', String(this.#perChannel.writes));
    headers.set('X-RateLimit-Remaining', String(Math.max(remaining, 0)));
    headers.set('X-RateLimit-Reset', String(Date.now() / 1000 + seconds));
    headers.set('X-RateLimit-Reset-After', String(seconds));
    if (remaining < 0) throw new RateLimited(seconds, 'user');
  }

  #take(bucket: string, { writes, perMs }: typeof GLOBAL) {
    const now = Date.now();
    const open = this.#windows.get(bucket);
    const window = open && open.endsAt > now ? open : { used: 0, endsAt: now + perMs };
    this.#windows.set(bucket, window);
    return { remaining: writes - ++window.used, seconds: (window.endsAt - now) / 1000 };
  }
}
