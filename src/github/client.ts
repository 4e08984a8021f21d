import { z } from 'zod';
import type { Clock } from '../system/clock.ts';
import type { Secrets } from '../system/secrets.ts';
import { Api, Connection } from './api.ts';
import { failureOutput } from './failure-output.ts';
import { readIssue } from './issues.ts';
import { mergePullRequest } from './merge.ts';
import { openPullRequest, readPullRequest } from './pull-requests.ts';
import { readRepository } from './repositories.ts';
import type { Token } from './token.ts';
import type {
  FailedJob,
  Issue,
  NewPullRequest,
  OpenedPullRequest,
  PullRequest,
  Repository,
  RepositoryDetails,
} from './types.ts';
import { WriteAccess } from './write-access.ts';

/** Each of these fails with one of the errors in `errors.ts`, or with the reason of its aborted signal. */
export interface Client {
  /** The token's login. */
  signedInAs(signal: AbortSignal): Promise<string>;
  readRepository(repository: Repository, signal: AbortSignal): Promise<RepositoryDetails>;
  /** Takes a pull request's number too. */
  readIssue(repository: Repository, number: number, signal: AbortSignal): Promise<Issue>;
  /** Safe to repeat: it gives the one that is open for that head, if there is one. */
  openPullRequest(request: NewPullRequest, signal: AbortSignal): Promise<OpenedPullRequest>;
  readPullRequest(repository: Repository, number: number, signal: AbortSignal): Promise<PullRequest>;
  /** The end of the job's log, or else what the job says of itself. */
  failureOutput(repository: Repository, job: FailedJob, signal: AbortSignal): Promise<string>;
  /** Safe to repeat. It is refused with 409 if the head is any other commit. */
  mergePullRequest(
    repository: Repository,
    number: number,
    headCommit: string,
    signal: AbortSignal,
  ): Promise<{ mergeCommit: string }>;
}

const User = z.object({ login: z.string() });

export function createClient(apiUrl: string, token: Token, secrets: Secrets, clock: Clock): Client {
  const connection = new Connection(apiUrl, token, clock);
  const writeAccess = new WriteAccess(clock);
  const api = (signal: AbortSignal): Api => new Api(connection, signal);
  return {
    signedInAs: async (signal) => (await api(signal).get('/user', User)).login,
    readRepository: (repository, signal) => readRepository(api(signal), repository),
    readIssue: (repository, number, signal) => readIssue(api(signal), repository, number),
    async openPullRequest({ title, body, ...request }, signal) {
      await token.get(); // Until it has been read, a token from `gh` is not among the secrets.
      return openPullRequest(api(signal), { ...request, title: secrets.mask(title), body: secrets.mask(body) });
    },
    readPullRequest: (repository, number, signal) =>
      readPullRequest(api(signal), writeAccess, repository, number, clock.now()),
    failureOutput: async (repository, job, signal) => secrets.mask(await failureOutput(api(signal), repository, job)),
    mergePullRequest: (repository, number, headCommit, signal) =>
      mergePullRequest(api(signal), repository, number, headCommit),
  };
}
