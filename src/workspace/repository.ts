import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import PQueue from 'p-queue';
import { UserError } from '../core/errors.ts';
import type { DescribeError } from '../core/ports.ts';
import type { Team } from '../core/teams/record.ts';
import type { SandboxDeps } from '../sandbox/team-spec.ts';
import { searchPath } from '../system/environment.ts';
import type { Secrets } from '../system/secrets.ts';
import { removeFolder } from './files.ts';
import { commitAt, createGit, type Git } from './git.ts';

/** The user's repository or the bot's own. Unlike a clone it is trusted, so git runs there with the owner's settings. */
export interface Repository {
  path: string;
  git: Git;
}

/** A repository, with the team whose refs there are meant. */
export interface Place {
  repository: Repository;
  team: Pick<Team, 'id'>;
}

/** The bot's secrets, and what would point git at some other repository. */
const WITHHELD = /^(DISCORD_|ANTHROPIC_|CLAUDE_|GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE)$)/;

const founding = new PQueue({ concurrency: 1 });

export function repositoryAt(context: WorkspaceContext, path: string): Repository {
  if (!existsSync(path)) throw new UserError({ code: 'project-gone', path });
  return { path, git: createGit(path, { ...ownerEnvironment(context), GIT_CEILING_DIRECTORIES: dirname(path) }) };
}

export async function repositoryOf(context: WorkspaceContext, team: Team): Promise<Repository> {
  const path = team.project?.path ?? context.paths.ownRepository(team.id);
  if (!team.project && !existsSync(path)) await founding.add(() => found(context, path, team.base));
  return repositoryAt(context, path);
}

export function ownerEnvironment({ env, paths }: WorkspaceContext): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !WITHHELD.test(name));
  return { ...Object.fromEntries(kept), HOME: paths.home, PATH: searchPath(env) };
}

export async function tipOf(repository: Repository, base: string): Promise<string> {
  return (await findTip(repository, base)) ?? baseIsGone(base);
}

/** The newest commit of a branch: its own or, if it is simply behind the remote's that it tracks, that one's. */
export async function findTip(repository: Repository, branch: string): Promise<string | undefined> {
  const { commit, upstream, standing } = (await readBranch(repository, branch)) ?? {};
  return upstream && standing === 'behind' ? commitAt(repository.git, upstream) : commit;
}

interface Branch {
  commit: string;
  /** The ref under `refs/remotes/` that it tracks. */
  upstream?: string;
  standing?: 'behind' | 'diverged';
}

export async function readBranch({ git }: Repository, name: string): Promise<Branch | undefined> {
  const ref = `refs/heads/${name}`;
  const listing = await git([
    'for-each-ref',
    '--format=%(refname) %(objectname) %(upstream) %(upstream:trackshort)',
    ref,
  ]);
  const [, commit, upstream = '', track] =
    listing
      .split('\n')
      .map((line) => line.split(' '))
      .find(([found]) => found === ref) ?? [];
  if (!commit || !upstream.startsWith('refs/remotes/')) return commit ? { commit } : undefined;
  return { commit, upstream, standing: track === '<' ? 'behind' : track === '<>' ? 'diverged' : undefined };
}

export function baseIsGone(base: string): never {
  throw new UserError({ code: 'base-gone', base });
}

/** Built under another name, so that a repository that exists is always complete. */
async function found({ env }: WorkspaceContext, path: string, base: string): Promise<void> {
  if (existsSync(path)) return;
  const draft = `${path}.new`;
  const git = createGit('/', { PATH: searchPath(env), GIT_CONFIG_NOSYSTEM: '1' });
  const identity = ['-c', `user.name=${BOT_IDENTITY.name}`, '-c', `user.email=${BOT_IDENTITY.email}`];
  await removeFolder(draft);
  await git(['init', '--quiet', '--template=', `--initial-branch=${base}`, draft]);
  await git([`--git-dir=${join(draft, '.git')}`, ...identity, 'commit', '--quiet', '--allow-empty', '-m', 'Start']);
  await rename(draft, path);
}

export const BOT_IDENTITY = { name: 'teamlead', email: 'teamlead@localhost' };

export interface WorkspaceContext extends SandboxDeps {
  secrets: Secrets;
  describeError: DescribeError;
}

/**
 * The refs that the bot keeps in a repository, outside its branches, until the team is deleted. They record what the
 * bot did there, and they keep the user's `git gc` from pruning the objects that clones borrow.
 */
export interface TeamRefs {
  all: string;
  /** Under a branch's name: the commit that the bot last saved for it. Its presence also reserves the name. */
  work: string;
  /** Under its own id: each tip of the base that work has started from. */
  bases: string;
  /** Under a merge's id: the commit that is waiting to land. */
  candidates: string;
  /** Under a copy's id and then its own: each commit whose work that copy holds. */
  copies: string;
  /** Under its own id: each tip that the user has given a branch of the bot's. */
  pinned: string;
  /** Under a task's id, an attempt and a branch's name: the base's tip when that attempt made a clone. */
  clones: string;
}

export const BOT_REFS = 'refs/teamlead';

export function refsOf(team: { id: string }): TeamRefs {
  const all = `${BOT_REFS}/${refWord(team.id)}`;
  return {
    all,
    work: `${all}/work`,
    bases: `${all}/bases`,
    candidates: `${all}/candidates`,
    copies: `${all}/copies`,
    pinned: `${all}/pinned`,
    clones: `${all}/clones`,
  };
}

/** Any name as one part of a ref. Letters of every script stay. */
export function refWord(name: string): string {
  return name.replace(/[^\p{L}\p{N}\p{M}_]+/gu, '-').replace(/^-|-$/g, '') || 'team';
}
