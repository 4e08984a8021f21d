import { inspect } from 'node:util';
import { RESTJSONErrorCodes as Code } from 'discord.js';
import type { Incoming } from '../serve.ts';
import { Refusal } from './errors.ts';
import { Faults, faultResponse } from './faults.ts';
import { checkAgainstSpec } from './limits/openapi.ts';
import { RateLimits } from './rate-limits.ts';
import type { Upload } from './records.ts';
import { applicationRoutes } from './routes/application.ts';
import { channelRoutes } from './routes/channels.ts';
import { guildRoutes } from './routes/guilds.ts';
import { interactionRoutes } from './routes/interactions.ts';
import { messageRoutes } from './routes/messages.ts';
import type { State } from './state.ts';

const MAX_REQUEST_BYTES = 25 * 2 ** 20;
const ROUTES = [...applicationRoutes, ...guildRoutes, ...channelRoutes, ...messageRoutes, ...interactionRoutes];

export interface RestRequest {
  method: string;
  /** Without the `/api/v10` prefix. */
  path: string;
  query: URLSearchParams;
  body: unknown;
  uploads: Upload[];
  /** Real time, in milliseconds since the epoch. */
  at: number;
  /** Zero if the connection was dropped. */
  status?: number;
}

/** Takes a request through the outage, faults, authentication and rate limits to its route. */
export class Rest {
  readonly requests: RestRequest[] = [];
  readonly faults = new Faults();
  readonly #state: State;
  readonly #rateLimits: RateLimits;

  constructor(state: State) {
    this.#state = state;
    this.#rateLimits = new RateLimits(state);
  }

  async handle(incoming: Incoming) {
    const { method, url } = incoming;
    const path = decodeURIComponent(url.pathname).replace(/^\/api(\/v10)?/, '');
    const request: RestRequest = { method, path, query: url.searchParams, at: Date.now(), ...(await parse(incoming)) };
    const fault = this.#state.down ? { status: 503 } : this.faults.take(request);
    if (fault) this.#state.disturbances++;
    if (fault?.afterStoring) this.#answer(request, incoming);
    const response = fault ? faultResponse(fault) : this.#answer(request, incoming);
    this.requests.push({ ...request, status: response.status });
    this.#state.changed();
    return response;
  }

  #answer(request: RestRequest, incoming: Incoming) {
    const { method, path } = request;
    if (path.startsWith('/attachments/')) return this.#download(path);
    const bucket = new Headers();
    let response: Response;
    try {
      this.#admit(request, incoming);
      this.#rateLimits.admit(method, path, bucket);
      const result = this.#route(request);
      response = result === undefined ? new Response(null, { status: 204 }) : Response.json(result);
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal(500, 0, `The stand-in broke: ${inspect(error)}`);
      if (!refusal.excused) this.#state.violations.push(`${method} ${path}: ${refusal.code} ${refusal.message}`);
      response = refusal.toResponse();
    }
    for (const [name, value] of bucket) response.headers.set(name, value);
    return response;
  }

  #admit({ path }: RestRequest, { headers, body }: Incoming) {
    const hasOwnToken = /^\/(interactions|webhooks)\//.test(path);
    if (!hasOwnToken && headers.authorization !== `Bot ${this.#state.token}`) {
      throw new Refusal(401, 0, '401: Unauthorized', { excused: true });
    }
    if (body.length > MAX_REQUEST_BYTES) throw new Refusal(413, Code.RequestEntityTooLarge, 'Request entity too large');
  }

  #route({ method, path, query, body, uploads }: RestRequest) {
    const route = ROUTES.find((candidate) => candidate.method === method && candidate.pattern.test(path));
    if (!route) throw new Refusal(404, 0, '404: Not Found (the stand-in has no such route)');
    checkAgainstSpec(method, route.template, body);
    const params = route.pattern.exec(path)?.groups ?? {};
    return route.handle({ state: this.#state, params, query, body: body ?? {}, uploads });
  }

  #download(path: string) {
    const file = this.#state.attachments.get(path.split('/')[2] ?? '');
    return new Response(file?.data, { status: file ? 200 : 404 });
  }
}

async function parse({ body, headers }: Incoming): Promise<{ body: unknown; uploads: Upload[] }> {
  if (!headers['content-type']?.startsWith('multipart/')) {
    return { body: body.length ? JSON.parse(String(body)) : undefined, uploads: [] };
  }
  const form = await new Response(body, { headers }).formData();
  const files = [...form.values()].filter((part) => typeof part !== 'string');
  const uploads = files.map(async (file) => ({ name: file.name, data: Buffer.from(await file.arrayBuffer()) }));
  return { body: JSON.parse(String(form.get('payload_json') ?? '{}')), uploads: await Promise.all(uploads) };
}
