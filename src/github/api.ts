import { Octokit } from '@octokit/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Clock } from '../system/clock.ts';
import { messageOf } from '../system/errors.ts';
import { GitHubOutage, GitHubRateLimit, GitHubRefusal, isRefusal } from './errors.ts';
import type { Token } from './token.ts';

export const PAGE_SIZE = 100;
/** The version that the schemas are written for. Without it, the answers would follow GitHub's default. */
const API_VERSION = '2022-11-28';
const CACHE_CHARACTERS = 8_000_000;
const TIMEOUT_MS = 30_000;
/** What GitHub asks for when a limit names no time. */
const DEFAULT_WAIT_MS = 60_000;

type Query = Record<string, string | number>;
type ResponseHeaders = Record<string, string | number | undefined>;

interface Answer {
  status: number;
  headers: ResponseHeaders;
  data: unknown;
}

interface Call {
  method: 'GET' | 'POST' | 'PUT';
  url: string;
  data?: object;
  headers?: Record<string, string>;
  redirect?: 'manual';
}

const ErrorBody = z.object({
  message: z.string(),
  errors: z
    .array(z.union([z.string(), z.object({ message: z.string(), field: z.string(), code: z.string() }).partial()]))
    .catch([]),
});

/** What all calls share: the login, the cache and the rate limit. */
export class Connection {
  /** An answer of 304 does not count against the rate limit, so polling is free while nothing changes. */
  readonly cache = new LRUCache<string, { etag: string; hasNext: boolean; json: string }>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ json }, url) => json.length + url.length,
  });
  readonly #octokit: Octokit;
  readonly #token: Token;
  readonly #clock: Clock;
  #limit: GitHubRateLimit | undefined;

  constructor(apiUrl: string, token: Token, clock: Clock) {
    this.#octokit = new Octokit({ baseUrl: apiUrl.replace(/\/+$/, ''), userAgent: 'teamlead' });
    this.#token = token;
    this.#clock = clock;
  }

  async send(call: Call, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    if (this.#limit && this.#clock.now() < this.#limit.notBefore) throw this.#limit;
    const token = await this.#token.get();
    if (!token) throw new GitHubRefusal(401, 'Requires authentication');
    try {
      return await this.#sendWith(token, call, signal);
    } catch (error) {
      if (!isRefusal(error, 401)) throw error;
      this.#token.forget();
      const renewed = await this.#token.get();
      if (!renewed || renewed === token) throw error;
      return this.#sendWith(renewed, call, signal);
    }
  }

  async #sendWith(token: string, { redirect, headers, ...call }: Call, signal: AbortSignal): Promise<Answer> {
    const answer: Answer = await this.#octokit
      .request({
        ...call,
        headers: { ...headers, authorization: `Bearer ${token}`, 'x-github-api-version': API_VERSION },
        request: { redirect, signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) },
      })
      .catch((error: Error & { response?: Answer }) => {
        if (error.response) return error.response;
        signal.throwIfAborted();
        throw new GitHubOutage(messageOf(error), { cause: error });
      });
    // Octokit takes a body that was cut off for an empty one.
    signal.throwIfAborted();
    if (answer.status < 400) return answer;

    const words = wordsOf(answer);
    if (isRateLimit(answer, words)) {
      this.#limit = new GitHubRateLimit(endOfLimit(answer.headers, this.#clock.now()), words);
      throw this.#limit;
    }
    throw answer.status >= 500 || answer.status === 408
      ? new GitHubOutage(words)
      : new GitHubRefusal(answer.status, words);
  }
}

/** The REST API for the length of one operation, all of whose requests end when its signal aborts. */
export class Api {
  readonly signal: AbortSignal;
  readonly #connection: Connection;

  constructor(connection: Connection, signal: AbortSignal) {
    this.#connection = connection;
    this.signal = signal;
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return (await this.#getCached(path, schema)).value;
  }

  /** Every page from `query.page` on. The schema takes a page to its items. */
  async list<T>(path: string, schema: z.ZodType<T[]>, query: Query = {}): Promise<T[]> {
    const items: T[] = [];
    for (let page = Number(query.page ?? 1); ; page++) {
      const pairs = Object.entries({ ...query, per_page: PAGE_SIZE, page });
      const search = new URLSearchParams(pairs.map(([name, value]): [string, string] => [name, String(value)]));
      const { value, hasNext } = await this.#getCached(`${path}?${search}`, schema);
      items.push(...value);
      // A full page keeps its ETag when another one starts after it, so its cached link proves nothing.
      if (!hasNext && value.length < PAGE_SIZE) return items;
    }
  }

  async write<T>(method: 'POST' | 'PUT', url: string, data: object, schema: z.ZodType<T>): Promise<T> {
    const answer = await this.#connection.send({ method, url, data }, this.signal);
    return parse(url, schema, answer.data);
  }

  /** Where a download is kept. That is another host, which must not get the token. */
  async locate(url: string): Promise<string> {
    const { headers } = await this.#connection.send({ method: 'GET', url, redirect: 'manual' }, this.signal);
    return parse(url, z.url({ protocol: /^https?$/ }), headers.location);
  }

  async #getCached<T>(url: string, schema: z.ZodType<T>): Promise<{ value: T; hasNext: boolean }> {
    const { cache } = this.#connection;
    const cached = cache.get(url);
    const call: Call = { method: 'GET', url, headers: cached && { 'if-none-match': cached.etag } };
    const { status, headers, data } = await this.#connection.send(call, this.signal);
    if (cached && status === 304)
      return { value: parse(url, schema, JSON.parse(cached.json)), hasNext: cached.hasNext };

    const value = parse(url, schema, data);
    const hasNext = String(headers.link).includes('rel="next"');
    if (headers.etag) cache.set(url, { etag: String(headers.etag), hasNext, json: JSON.stringify(data) });
    return { value, hasNext };
  }
}

function parse<T>(url: string, schema: z.ZodType<T>, data: unknown): T {
  const result = schema.safeParse(data);
  if (!result.success) throw new GitHubOutage(`Unreadable answer to ${url}: ${z.prettifyError(result.error)}`);
  return result.data;
}

function wordsOf({ status, data }: Answer): string {
  const body = ErrorBody.safeParse(data).data;
  if (!body) return `HTTP ${status}`;
  const details = body.errors
    .map((error) => (typeof error === 'string' ? error : (error.message ?? [error.field, error.code].join(' ').trim())))
    .filter(Boolean);
  return details.length > 0 ? `${body.message}: ${details.join('; ')}` : body.message;
}

function isRateLimit({ status, headers }: Answer, words: string): boolean {
  const saysSo = 'retry-after' in headers || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(words);
  return status === 429 || (status === 403 && saysSo);
}

function endOfLimit(headers: ResponseHeaders, now: number): number {
  const retryAt = now + Number(headers['retry-after']) * 1000;
  const resetAt = headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : 0;
  // A time in the past means that the two clocks disagree.
  return [retryAt, resetAt].find((time) => time > now) ?? now + DEFAULT_WAIT_MS;
}
