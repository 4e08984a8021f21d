import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Event, Receipt, UserEvent } from '../core/events.ts';
import { LIMITS, SECOND } from '../core/limits.ts';
import type { EngineClient } from '../core/ports.ts';
import type { State } from '../core/state.ts';
import type { StoredFile } from '../core/values.ts';
import { messageOf } from '../system/errors.ts';
import type { PullRequestDeps } from './deps.ts';
import { nameOf, remotesOnGitHub } from './deps.ts';
import type { Issue, IssueLink, Repository } from './types.ts';

const READING_MS = 30 * SECOND;
const MOST_LINKS = 5;

/** The engine as users reach it: what their words link to on GitHub is read first, and goes with them as files. */
export function withLinks(engine: EngineClient, deps: PullRequestDeps): EngineClient {
  async function submit(event: Event): Promise<Receipt> {
    if (!('by' in event && 'files' in event && event.text && event.files)) return engine.submit(event);
    const links = deps.github
      .linksIn(event.text)
      .slice(0, Math.min(MOST_LINKS, LIMITS.attachments - event.files.length));
    const project = links.length > 0 ? projectOf(engine.state(), event) : undefined;
    if (!project) return engine.submit(event);
    // New work would be the wrong work without it. A message is still worth passing on.
    const isNeeded = event.type === 'assign' || event.type === 'one-off' || event.type === 'plan';
    const linked = await readLinks(deps, project, links).catch((error) => (isNeeded ? Promise.reject(error) : []));
    return engine.submit({ ...event, files: [...event.files, ...linked] });
  }
  return { ...engine, submit };
}

function projectOf({ teams, decisions }: State, event: UserEvent): { path: string; base: string } | undefined {
  if (event.type === 'one-off') return event.project && { path: event.project.path, base: event.project.branch ?? '' };
  const ofRecord =
    event.type === 'decide' ? decisions[event.decision]?.team : event.type === 'message' && event.task.split('-')[0];
  const team = teams[('team' in event && event.team) || ofRecord || ''];
  return team?.project && { path: team.project.path, base: team.base };
}

async function readLinks(
  deps: PullRequestDeps,
  { path, base }: { path: string; base: string },
  links: IssueLink[],
): Promise<StoredFile[]> {
  const signal = AbortSignal.timeout(READING_MS);
  const remotes = await remotesOnGitHub(deps, await deps.remotes.list(path, base));
  const files = links.map(async (link) => {
    try {
      const remote = await remoteOf(deps, remotes, link.repository, signal);
      return remote
        ? await keep(deps, link, await deps.github.readIssue(link.repository, link.number, signal), remote)
        : [];
    } catch (error) {
      deps.logger.warn({ reason: messageOf(error) }, 'could not read a link');
      throw new UserError({ code: 'link-unreadable', number: link.number, detail: messageOf(error) }, error);
    }
  });
  return (await Promise.all(files)).flat();
}

/** The remote by which a repository is the project's: it is that remote's, or what that was forked from. */
async function remoteOf(
  { github }: PullRequestDeps,
  remotes: Awaited<ReturnType<typeof remotesOnGitHub>>,
  wanted: Repository,
  signal: AbortSignal,
): Promise<string | undefined> {
  const isWanted = (repository?: Repository): boolean =>
    !!repository && nameOf(repository).toLowerCase() === nameOf(wanted).toLowerCase();
  const [first] = remotes;
  const direct = remotes.find(({ repository }) => isWanted(repository));
  if (direct || !first) return direct?.name;
  const { repository, parent } = await github.readRepository(first.repository, signal);
  return [repository, parent].some(isWanted) ? first.name : undefined;
}

async function keep(
  { uploadsFolder, mask }: PullRequestDeps,
  { number, ...link }: IssueLink,
  issue: Issue,
  remote: string,
): Promise<StoredFile> {
  const { title, body, author, state, url, comments, omittedComments, pullRequest } = issue;
  const text = mask(
    [
      `# ${title}\n${url}, ${state}, by ${author}`,
      body,
      omittedComments > 0 && `(${omittedComments} earlier comments are left out.)`,
      ...comments.map((comment) => `## ${comment.author} commented\n${comment.text}`),
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
  const name = `${pullRequest ? 'pull-request' : 'issue'}-${number}.md`;
  const path = join(uploadsFolder, randomUUID(), name);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, text, { mode: 0o600, flush: true });

  const repository = nameOf(link.repository);
  const head = state === 'open' &&
    pullRequest?.headRepository && {
      headRepository: nameOf(pullRequest.headRepository),
      headBranch: pullRequest.headBranch,
    };
  const place = head ? { remote, repository, number, url, ...head } : undefined;
  return {
    name,
    path,
    bytes: Buffer.byteLength(text),
    link: { repository, number, title: mask(title), isOpenIssue: state === 'open' && !pullRequest, place },
  };
}
