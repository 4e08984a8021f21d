import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Changes, type Wait } from '../changes.ts';
import { type Match, matches } from '../match.ts';
import { type Incoming, serve } from '../serve.ts';
import { type ModelRequest, readRequest } from './requests.ts';
import { errorResponse, messageResponse } from './responses.ts';
import { Script } from './script.ts';
import { apiError, type Failure, type Step, text } from './steps.ts';

export * from './steps.ts';
export type { ModelRequest };
export type Model = Awaited<ReturnType<typeof startModel>>;

export const DEFAULT_SUMMARY = 'The work is summed up in this line.';
export const DEFAULT_REPLY = 'I have nothing to add.';

/** Starts a Messages API that answers from scripts. Where several scripts match, the newest is used. */
export async function startModel() {
  const scripts: Script[] = [];
  const requests: ModelRequest[] = [];
  const changes = new Changes(() => model.transcript());
  let outage: Failure | undefined;
  const { url, close } = await serve((incoming) =>
    route(incoming).catch((error) => {
      model.errors.push(inspect(error));
      return errorResponse(apiError(400, { message: 'The script threw' }));
    }),
  );

  const apiKey = ['sk', 'ant', 'api03', randomBytes(48).toString('hex')].join('-');

  const model = {
    url,
    apiKey,
    /** Variables that make Claude Code take itself for a subscriber's. */
    subscription: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: apiKey },
    /** Added to every response. */
    latencyMs: 0,
    /** Whether a request has been answered with an error. */
    hasFailed: false,
    requests,
    changes,
    /** What scripts threw. It fails the test, since Claude Code would swallow it. */
    errors: [] as string[],
    member: (match: Match, steps: Step[]) => void scripts.push(new Script('member', match, steps)),
    reviewer: (match: Match, steps: Step[]) => void scripts.push(new Script('reviewer', match, steps)),
    lead: (match: Match, steps: Step[]) => void scripts.push(new Script('lead', match, steps)),
    /** Fails every request, until it is called with nothing. */
    failAll(failure?: Failure) {
      outage = failure;
    },
    /** The first request that matches, past or future. Text is looked for in all of its messages. */
    request(match: Match | ((request: ModelRequest) => unknown), wait?: Wait) {
      const fits = typeof match === 'function' ? match : (request: ModelRequest) => matches(request.text, match);
      return changes.until(() => requests.find(fits), { what: `a model request matching ${match}`, ...wait });
    },
    transcript: () => ['Model requests', ...requests.map(describe)].join('\n'),
    /** Forgets the scripts, the requests and any delay or outage. */
    reset() {
      scripts.length = 0;
      requests.length = 0;
      model.latencyMs = 0;
      outage = undefined;
    },
    close,
  };

  async function route(incoming: Incoming): Promise<Response> {
    const { headers, body } = incoming;
    const { pathname } = incoming.url;
    const request = pathname === '/v1/messages' ? readRequest(incoming) : undefined;
    if (request) {
      requests.push(request);
      changes.emit('change');
    }
    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    if (key !== model.apiKey) return errorResponse(apiError(401, { message: 'invalid x-api-key' }));
    if (outage && (request?.body.model ?? '').includes(outage.family ?? '')) return fail(outage);
    if (request) return answer(request);
    if (pathname === '/v1/models') return Response.json({ data: [{ type: 'model', id: 'scripted' }], has_more: false });
    if (pathname === '/v1/messages/count_tokens') return Response.json({ input_tokens: Math.ceil(body.length / 4) });
    return errorResponse(apiError(404));
  }

  async function answer(request: ModelRequest) {
    const hasTools = request.tools.length > 0;
    const fallback = text(hasTools ? DEFAULT_REPLY : DEFAULT_SUMMARY);
    let step = scripts.findLast((script) => script.covers(request))?.stepFor(request) ?? fallback;
    while (typeof step === 'function') step = await step(request);
    const delayMs = [step].flat().reduce((total, part) => total + (part.delayMs ?? 0), model.latencyMs);
    if (delayMs) await delay(delayMs, undefined, { ref: false });
    if (!Array.isArray(step) && step.type === 'error') return fail(step);
    // A summary often quotes the words that a script for another of the lead's jobs matches on.
    const possible = [step].flat().filter(({ type }) => hasTools || type === 'text');
    return messageResponse(request, possible.length ? possible : [fallback]);
  }

  function fail(failure: Failure) {
    model.hasFailed = true;
    return errorResponse(failure);
  }

  return model;
}

function describe({ role, session, turn, firstPrompt, lastResult }: ModelRequest) {
  return `  ${role} ${session.slice(0, 8)} turn ${turn}: ${JSON.stringify((turn ? lastResult : firstPrompt).slice(0, 300))}`;
}
