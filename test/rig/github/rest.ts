import { hash } from 'node:crypto';
import type { Incoming } from '../serve.ts';
import { Description, type Operation } from './description.ts';
import { Refusal } from './refusal.ts';
import { type Context, ROUTES } from './routes.ts';
import type { GitHubRequest, State } from './state.ts';

const DEFAULT_PAGE_SIZE = 30;
const LARGEST_PAGE_SIZE = 100;

let routes: { id: string; operation: Operation }[] | undefined;

/** The description is read at the first request, and then kept for the worker's other tests. */
function findRoute({ method, path }: GitHubRequest) {
  if (!routes) {
    const description = new Description();
    routes = Object.keys(ROUTES).map((id) => ({ id, operation: description.operation(id) }));
  }
  return routes.find(({ operation }) => operation.method === method && operation.pattern.test({ pathname: path }));
}

/** Takes a request through the description and authentication to its route, and the answer back through the description. */
export function answerRest(state: State, request: GitHubRequest, incoming: Incoming) {
  const object = (problems: string[]) =>
    state.violations.push(...problems.map((problem) => `${request.method} ${request.path}: ${problem}`));
  const route = findRoute(request);
  if (!route) {
    object(['the stand-in has no such route']);
    return Response.json(new Refusal(404, 'Not Found').body, { status: 404 });
  }
  const { id, operation } = route;
  const groups = operation.pattern.exec({ pathname: request.path })?.pathname.groups ?? {};
  const params = Object.fromEntries(
    Object.entries(groups).map(([name, text = '']) => [name, decodeURIComponent(text)]),
  );
  object(operation.checkRequest(params, request.query, request.body));
  if (!incoming.headers['user-agent']) object(['no User-Agent']);

  const headers = new Headers();
  let status = request.method === 'POST' ? 201 : 200;
  let body: unknown;
  try {
    authenticate(state, incoming);
    const page: Context['page'] = (items) => pageOf(items, incoming.url, headers);
    const result = ROUTES[id]?.({ state, params, query: request.query, body: { ...(request.body as object) }, page });
    if (result instanceof URL) {
      object(operation.checkResponse(302, undefined));
      return Response.redirect(result, 302);
    }
    body = operation.complete(status, result);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    ({ status, body } = error);
  }
  object(operation.checkResponse(status, body));

  if (request.method === 'GET' && status === 200) {
    const etag = `W/"${hash('sha256', state.token + JSON.stringify(body))}"`;
    if (incoming.headers['if-none-match'] === etag) return new Response(null, { status: 304, headers: { etag } });
    headers.set('etag', etag);
  }
  return Response.json(body, { status, headers });
}

function authenticate({ token }: State, { headers: { authorization } }: Incoming) {
  if (!authorization) throw new Refusal(401, 'Requires authentication');
  if (authorization.replace(/^(bearer|token) /i, '') !== token) throw new Refusal(401, 'Bad credentials');
}

function pageOf<T>(items: T[], url: URL, headers: Headers) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? DEFAULT_PAGE_SIZE), LARGEST_PAGE_SIZE);
  const page = Number(url.searchParams.get('page') ?? 1);
  const last = Math.ceil(items.length / size);
  const links = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };
  for (const [relation, number] of Object.entries(links)) {
    const target = new URL(url);
    target.searchParams.set('page', String(number));
    headers.append('link', `<${target}>; rel="${relation}"`);
  }
  return items.slice((page - 1) * size, page * size);
}
