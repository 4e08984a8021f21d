import { execa } from 'execa';
import type { Incoming } from '../serve.ts';
import { GIT_ENV } from './bare-repository.ts';
import type { Repo } from './repo.ts';
import type { State } from './state.ts';

export const GIT_PATH = /^\/([^/]+)\/([^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

/** Git's smart HTTP, through its own CGI program. It asks for no password, and takes every push as the token owner's. */
export async function answerGit(state: State, { method, url, headers, body }: Incoming) {
  const [, owner, name, service] = GIT_PATH.exec(url.pathname) ?? [];
  const repo = state.repo(owner, name);
  if (!repo) return refuse(404, 'Repository not found.');
  const isPush = (url.searchParams.get('service') ?? service) === 'git-receive-pack';
  const hidden = isPush ? refsClosedTo(state.login, repo) : [];
  if (!hidden) return refuse(403, `Permission to ${repo.fullName}.git denied to ${state.login}.`);

  const settings = hidden.flatMap((ref) => ['-c', `receive.hideRefs=${ref}`]);
  const { stdout } = await execa('git', ['-c', 'receive.autoGc=false', ...settings, 'http-backend'], {
    input: body,
    encoding: 'buffer',
    stripFinalNewline: false,
    extendEnv: false,
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: repo.bare.path,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'],
      PATH_INFO: `/${service}`,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      REMOTE_USER: state.login,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    },
  });
  if (service === 'git-receive-pack') repo.recordPush();
  return fromCgi(Buffer.from(stdout));
}

/** Nothing if they may not push at all. A maintainer may push to just those branches of a fork that invite it. */
function refsClosedTo(login: string, repo: Repo) {
  if (repo.canPush(login)) return ['refs/pull'];
  const pulls = repo.parent?.canPush(login) ? repo.parent.pulls : [];
  const open = pulls.filter((pull) => pull.from === repo && pull.state === 'open' && pull.maintainersCanPush);
  return open.length > 0 ? ['refs', ...open.map(({ branch }) => `!refs/heads/${branch}`)] : undefined;
}

function refuse(status: number, words: string) {
  return new Response(`${words}\n`, { status, headers: { 'content-type': 'text/plain' } });
}

function fromCgi(output: Buffer) {
  const end = output.indexOf('\r\n\r\n');
  const lines = String(output.subarray(0, end)).split('\r\n');
  const headers = new Headers(lines.map((line) => line.split(': ') as [string, string]));
  return new Response(output.subarray(end + 4), {
    status: Number.parseInt(headers.get('status') ?? '200', 10),
    headers,
  });
}
