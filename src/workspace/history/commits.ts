import type { Origin } from '../clone.ts';
import { type Git, listRefs, revisions } from '../git.ts';
import { refsOf } from '../repository.ts';

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  /** As the variables that make git name the same author and date. */
  author: NodeJS.ProcessEnv;
  message: string;
}

const LOG = ['log', '-z', '--reverse', '--topo-order', '--no-show-signature', '--ignore-missing', '--stdin'];
const FORMAT = '--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%B';

/** What is reachable from `tip` and not from `others`, oldest first. */
export async function readCommits(git: Git, tip: string, others: string[], ...options: string[]): Promise<Commit[]> {
  return (await git.list([...LOG, FORMAT, ...options, '--'], revisions([tip], others))).map((entry) => {
    const [id = '', tree = '', parents = '', name, email, date, ...message] = entry.split('\n');
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    return { id, tree, parents: parents.match(/\w+/g) ?? [], author, message: message.join('\n') };
  });
}

export function writeCommit(git: Git, commit: Omit<Commit, 'id'>, ...options: string[]): Promise<string> {
  const parents = commit.parents.flatMap((parent) => ['-p', parent]);
  return git.with(commit.author)(['commit-tree', ...options, ...parents, commit.tree], `${commit.message.trimEnd()}\n`);
}

/** The tips of the history that is the user's: what they made, pushed or built on. None of it is ever rewritten. */
export async function usersTips({ repository, team }: Origin): Promise<string[]> {
  const { bases, pinned } = refsOf(team);
  const refs = await listRefs(repository.git, 'refs/heads', 'refs/remotes', bases, pinned);
  const isTeams = (ref: string): boolean => /^refs\/heads\/team[/-]/.test(ref) && ref !== `refs/heads/${team.base}`;
  return [...refs].flatMap(([ref, commit]) => (isTeams(ref) ? [] : commit));
}
