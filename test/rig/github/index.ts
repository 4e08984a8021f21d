import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import type { Wait } from '../changes.ts';
import { type Match, matches } from '../match.ts';
import { type Incoming, serve } from '../serve.ts';
import { Faults } from './faults.ts';
import { answerGit, GIT_PATH } from './git-http.ts';
import { Repo, type RepoOptions } from './repo.ts';
import { answerRest } from './rest.ts';
import { findRun } from './routes.ts';
import { type GitHubRequest, State } from './state.ts';

export type GitHubStandIn = Awaited<ReturnType<typeof startGitHub>>;

/** Starts a GitHub with no repositories. One address serves its API, its web links and git. */
export async function startGitHub() {
  const folder = mkdtempDisposableSync(join(tmpdir(), 'github-'));
  const state = new State(folder.path);
  const faults = new Faults();

  function handler(answer: (request: GitHubRequest, incoming: Incoming) => Response | Promise<Response>) {
    return async (incoming: Incoming) => {
      const { method, url } = incoming;
      const request: GitHubRequest = { method, path: url.pathname, query: url.searchParams, body: undefined };
      state.requests.push(request);
      const carryOut = async () => answer(request, incoming);
      try {
        if (incoming.body.length > 0 && !GIT_PATH.test(request.path)) request.body = JSON.parse(String(incoming.body));
        const response = await (faults.take(request)?.(carryOut) ?? carryOut());
        request.status = response.status;
        return response;
      } catch (error) {
        state.violations.push(`${method} ${url.pathname}: the stand-in broke: ${inspect(error)}`);
        request.status = 500;
        return new Response(null, { status: 500 });
      } finally {
        state.changed();
      }
    };
  }

  const site = await serve(
    handler((request, incoming) =>
      GIT_PATH.test(request.path) ? answerGit(state, incoming) : answerRest(state, request, incoming),
    ),
  );
  const storage = await serve(handler((_, incoming) => answerDownload(state, incoming)));
  state.url = site.url;
  state.storageUrl = storage.url;

  async function close() {
    await Promise.all([site.close(), storage.close()]);
    folder.remove();
  }

  return {
    login: state.login,
    /** The variables that point a bot at it. */
    get env() {
      return { GH_TOKEN: state.token, GITHUB_API_URL: state.url };
    },
    createRepo: (fullName = `${state.login}/app`, options: RepoOptions = {}) => new Repo(state, fullName, options),
    /** Revokes the token, and returns the one that replaces it. */
    replaceToken() {
      state.token = `made-up-github-token-${state.nextId()}`;
      return state.token;
    },
    now: () => state.now(),
    advance(ms: number) {
      state.clockOffsetMs += ms;
    },

    refuse: faults.refuse.bind(faults),
    hold: faults.hold.bind(faults),
    rateLimit: (match: Match, kind: 'primary' | 'secondary', seconds: number) =>
      faults.rateLimit(match, kind, seconds, () => state.now()),

    /** Oldest first, git's and the log downloads too. A match is looked for in `METHOD /path`. */
    requests: (match: Match = '') => state.requests.filter(({ method, path }) => matches(`${method} ${path}`, match)),
    until: <T>(look: () => T, wait?: Wait) => state.changes.until(look, wait),
    violations: () => state.violations,
    close,
    /** Closes it, and fails the test for any violation. */
    async [Symbol.asyncDispose]() {
      await close();
      if (state.violations.length > 0) throw new Error(`The GitHub stand-in objects:\n${state.violations.join('\n')}`);
    },
  };
}

function answerDownload(state: State, { url, headers }: Incoming) {
  if (headers.authorization) state.violations.push('The token was sent to the host that stores logs');
  const [, owner, name, jobId] = url.pathname.split('/');
  const repo = state.repo(owner, name);
  const log = repo && findRun(repo, jobId)?.run.log;
  return new Response(log, { status: log === undefined ? 404 : 200 });
}
