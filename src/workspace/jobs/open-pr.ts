import { execa } from 'execa';
import { UserError } from '../../core/errors.ts';
import type { EventOf } from '../../core/events.ts';
import { MINUTE } from '../../core/limits.ts';
import type { Outcome } from '../../core/outcomes/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { readGitSettings } from '../git-settings.ts';
import { ownerEnvironment, type Repository, repositoryAt, type WorkspaceContext } from '../repository.ts';

type Result = EventOf<'pr-ended'>['result'];

export async function openPullRequest(
  context: WorkspaceContext,
  { outcome }: JobOf<'open-pr'>,
  { submit }: JobContext,
): Promise<void> {
  const result = await publish(context, outcome);
  await submit({ type: 'pr-ended', outcome: outcome.id, result });
}

async function publish(context: WorkspaceContext, { work, title, summary, reports }: Outcome): Promise<Result> {
  if (!work?.project) throw new Error('This outcome has no changes to a project.');
  const repository = repositoryAt(context, work.project);
  const { git } = repository;
  const remote = await remoteFor(repository, work.base);
  // Git's hooks are off, and it is a hook that would upload these.
  if ((await readGitSettings(repository, context.paths.home)).usesLfs) {
    await git(['lfs', 'push', '--', remote, work.commit]);
  }
  const refspec = `${work.commit}:refs/heads/${work.branch}`;
  await git(['push', '--quiet', '--no-follow-tags', '--', remote, refspec]);

  const { mask } = context.secrets;
  const body = summary ?? reports.map((report) => report.summary).join('\n\n');
  const options = [`--base=${work.base}`, `--head=${work.branch}`, `--title=${mask(title)}`, `--body=${mask(body)}`];
  const gh = await execa('gh', ['pr', 'create', ...options], {
    cwd: repository.path,
    env: { ...ownerEnvironment(context), GH_PROMPT_DISABLED: '1' },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: MINUTE,
  });
  // When the request exists already, as after a restart, gh fails but still gives its address.
  const url = gh.all?.match(/https?:\/\/\S+\/pull\/\d+/)?.[0];
  if (url) return { status: 'opened', url };
  const address = await git(['config', '--get', `remote.${remote}.url`]);
  return { status: 'pushed', url: compareLink(address, work.base, work.branch) };
}

async function remoteFor({ git }: Repository, base: string): Promise<string> {
  const remotes = (await git(['remote'])).split('\n').filter(Boolean);
  const preferred = await Promise.all(
    [`branch.${base}.pushRemote`, 'remote.pushDefault', `branch.${base}.remote`].map((key) =>
      git.ask(['config', '--get', key]),
    ),
  );
  const remote = [...preferred, 'origin', ...remotes].find((name) => name && remotes.includes(name));
  if (!remote) throw new UserError({ code: 'no-remote' });
  return remote;
}

/** The page that offers to open the request, for a remote that is on the web. GitHub, GitLab and Gitea share its form. */
function compareLink(remote: string, base: string, branch: string): string | undefined {
  const [, host, path] =
    /^https?:\/\/(?:[^/]*@)?([^/]+)\/(.+)$/.exec(remote) ??
    /^(?:ssh|git):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)$/.exec(remote) ??
    /^(?:[^/]*@)?([^/:]+):(?!\/)(.+)$/.exec(remote) ??
    [];
  const range = `${base}...${branch}`.split('/').map(encodeURIComponent).join('/');
  return path && `https://${host}/${path.replace(/(\.git)?\/?$/, '')}/compare/${range}`;
}
