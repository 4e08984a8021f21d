import PQueue from 'p-queue';
import { slug } from '../core/parse-input.ts';
import { isPullRequestCopy } from '../core/pull-requests/branches.ts';
import type { Task } from '../core/tasks/record.ts';
import type { Team } from '../core/teams/record.ts';
import { checkoutOf } from './checkouts.ts';
import type { Origin, StartingPoint } from './clone.ts';
import { sharedRefs } from './clone.ts';
import { commitAt, type Git, isAncestor, listRefs, updateRefs } from './git.ts';
import { hasTwin, isMerged, readCopies } from './history/copies.ts';
import { BOT_REFS, baseIsGone, type Place, type Repository, refsOf, refWord, tipOf } from './repository.ts';

/** Added to a branch's name to hold newer work while the user has the branch itself in use. */
const SPARE_SUFFIX = '-latest';

const NAMES_IN_USE = ['refs/heads/team', 'refs/heads/team-*', `${BOT_REFS}/*/work/**`];

/** Two teams can have one name, so looking for a free branch name and reserving it must not interleave. */
const reserving = new PQueue({ concurrency: 1 });

/** Chooses a new clone's branch and first commit, and reserves both. The branch itself waits until there is work. */
export function reserveBranch(origin: Origin, task: Task): Promise<StartingPoint> {
  const {
    repository: { git },
    team,
  } = origin;
  const { work, bases, clones } = refsOf(team);
  return reserving.add(async () => {
    const [refs, shared] = await Promise.all([listRefs(git, ...NAMES_IN_USE), sharedRefs(origin)]);
    const tip = shared.get(`refs/heads/${team.base}`) ?? baseIsGone(team.base);
    const saved =
      task.hasRun &&
      task.git.branch &&
      (refs.get(`${work}/${task.git.branch}`) ?? refs.get(`refs/heads/${task.git.branch}`));
    const branch = task.git.branch ?? origin.owner?.branch ?? freeName(refs, team, String(task.number));
    const commit = saved && !(await isMerged(origin, saved, tip)) ? saved : tip;
    await updateRefs(git, [
      ['update', `${bases}/${tip}`, tip],
      ['update', `${work}/${branch}`, saved || tip],
      ['update', `${clones}/${refWord(task.id)}/${task.attempt}/${branch}`, tip],
    ]);
    return {
      branch,
      commit,
      attempt: task.attempt,
      refs: shared,
    };
  });
}

/** The clones that have been made for a task, on any machine. */
export async function clonesOf(
  { repository, team }: Place,
  task: Task,
): Promise<{ attempt: number; branch: string }[]> {
  const folder = `${refsOf(team).clones}/${refWord(task.id)}`;
  return Array.from((await listRefs(repository.git, folder)).keys(), (ref) => {
    const [attempt, ...branch] = ref.slice(folder.length + 1).split('/');
    return { attempt: Number(attempt), branch: branch.join('/') };
  });
}

/** A plan's id is its own, so the name needs no reserving. */
export async function planBranch({ repository, team }: Origin, planId: string): Promise<string> {
  return freeName(await listRefs(repository.git, ...NAMES_IN_USE), team, `plan-${planId.slice(-5)}`);
}

/** Puts `commit`, which is in the repository, on `branch`, or on a spare one if that would disturb the user. */
export async function saveBranch({ repository, team, owner }: Origin, branch: string, commit: string): Promise<void> {
  if (owner) return owner.saveBranch(branch, commit);
  const record = `${refsOf(team).work}/${branch}`;
  const lastSaved = await commitAt(repository.git, record);
  for (let name = branch; ; name += SPARE_SUFFIX) {
    const current = await commitAt(repository.git, `refs/heads/${name}`);
    if (current && current !== commit) {
      if (commit === lastSaved && (await isAncestor(repository.git, commit, current))) return;
      if (!(await mayMove(repository, name, { current, commit, lastSaved }))) continue;
    }
    return updateRefs(repository.git, [
      ['update', record, commit],
      current ? ['update', `refs/heads/${name}`, commit, current] : ['create', `refs/heads/${name}`, commit],
    ]);
  }
}

async function mayMove(
  repository: Repository,
  branch: string,
  { current, commit, lastSaved }: { current: string; commit: string; lastSaved: string | undefined },
): Promise<boolean> {
  if (await checkoutOf(repository, branch)) return false;
  return current === lastSaved || isAncestor(repository.git, current, commit);
}

function freeName(refs: Map<string, string>, team: Origin['team'], leaf: string): string {
  const wanted = `team/${refWord(slug(team.name))}/${leaf}`;
  // In lower case, because refs are files and macOS does not tell `Web` from `web`.
  const taken = [...refs.keys()].map((ref) => ref.replace(/^refs\/(heads|teamlead\/[^/]+\/work)\//, '').toLowerCase());
  // A branch `team` leaves no room for a folder of that name.
  const isBlocked = taken.some((name) => wanted.toLowerCase().startsWith(`${name}/`));
  const stem = isBlocked ? wanted.replaceAll('/', '-') : wanted;
  for (let count = 1; ; count += 1) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!taken.some((other) => `${other}/`.startsWith(`${name.toLowerCase()}/`))) return name;
  }
}

/** The team's branches that pass a filter of `for-each-ref`, by name, each with its commit. */
export async function teamBranches(git: Git, team: Team, ...filter: string[]): Promise<Map<string, string>> {
  const { work } = refsOf(team);
  const [ours, found] = await Promise.all([
    listRefs(git, work),
    listRefs(git, '--sort=version:refname', ...filter, 'refs/heads/team', 'refs/heads/team-*'),
  ]);
  const isOurs = (name: string): boolean =>
    ours.has(`${work}/${name}`) || (name.endsWith(SPARE_SUFFIX) && isOurs(name.slice(0, -SPARE_SUFFIX.length)));
  const named = [...found].map(([ref, commit]) => [ref.slice('refs/heads/'.length), commit] as const);
  return new Map(named.filter(([name]) => isOurs(name)));
}

/** Removes the team's branches that `base` holds in full, but for one that the user is on. */
export async function removeMergedBranches(repository: Repository, team: Team, base: string): Promise<void> {
  const ref = await tipOf(repository, base);
  const merged = await teamBranches(repository.git, team, `--merged=${ref}`);
  const copies = await readCopies({ repository, team });
  for (const [name, commit] of await teamBranches(repository.git, team, `--no-merged=${ref}`)) {
    if (hasTwin(copies, commit) && (await isMerged({ repository, team }, commit, ref))) merged.set(name, commit);
  }
  for (const [name, commit] of merged) {
    // A task may be working from a copy of a pull request's base.
    if (name === base || name === team.base || isPullRequestCopy(name) || (await checkoutOf(repository, name)))
      continue;
    await updateRefs(repository.git, [['delete', `refs/heads/${name}`, commit]]);
  }
}

/** Removes the team's copies of pull requests' branches, whose commits are on the host, unless the user has used one. */
export async function removePullRequestCopies(repository: Repository, team: Team): Promise<void> {
  for (const [name, commit] of await teamBranches(repository.git, team)) {
    if (!isPullRequestCopy(name) || (await checkoutOf(repository, name))) continue;
    if (commit === (await commitAt(repository.git, `${refsOf(team).work}/${name}`)))
      await updateRefs(repository.git, [['delete', `refs/heads/${name}`, commit]]);
  }
}
