import type { Parcel } from '../../../core/machines/ports.ts';
import type { Task } from '../../../core/tasks/record.ts';
import { startOf } from '../../changes.ts';
import { checkoutOf } from '../../checkouts.ts';
import type { Origin } from '../../clone.ts';
import { commitAt, listRefs, revisions, updateRefs } from '../../git.ts';
import { readCopies } from '../../history/copies.ts';
import { draftOf } from '../../history/messages.ts';
import { refsOf } from '../../repository.ts';
import { storeFiltered } from '../../saving/filters.ts';
import { signNewCommits } from '../../saving/signing.ts';
import { saveBranch } from '../../task-branch.ts';
import { commitsAmong, packHistory } from '../packs.ts';
import type { RemoteJob, RequestOf } from '../protocol.ts';
import { tipIfAny } from './describe.ts';

/** Saves a commit to the task's own branch, or to one that keeps what the task left. */
export async function save(origin: Origin, job: RemoteJob, asked: RequestOf<'save'>, pack: string): Promise<void> {
  const { branch, commit } = asked;
  const task = taskOf(job);
  const isKept = keptCommit(task, branch) === commit.slice(0, 7);
  if (branch !== task.git.branch && !isKept) throw new Error(`${branch} is not a branch of this task.`);
  await receive(origin, commit, pack);
  await noteOwnCopies(origin, task, asked);
  const tip = isKept ? undefined : await tipIfAny(origin);
  if (tip && (await startOf(origin, commit, tip)) === commit) await dropCheckpoint(origin, branch, commit);
  else await saveBranch(origin, branch, commit);
}

/** The key stays on the bot, and the worker checks the signed commit. */
export async function sign(origin: Origin, job: RemoteJob, commit: string, pack: string): Promise<Parcel> {
  const { git } = origin.repository;
  if (job.kind === 'review' || !origin.settings.signsCommits) throw new Error('This job has nothing to sign.');
  await receive(origin, commit, pack);
  const signed = await signNewCommits(git, commit);
  return { data: [...signed], file: await packHistory(origin, git, [...signed.values()], [commit]) };
}

export async function filter(origin: Origin, path: string, file: string): Promise<Parcel> {
  const object = await storeFiltered(origin, path, file);
  return { data: { object }, file: object && (await packHistory(origin, origin.repository.git, [object], [])) };
}

/** The start of the commit that a branch's name says it keeps for the task, if it is such a name. */
export function keptCommit({ git }: Task, branch: string): string | undefined {
  const prefix = `${git.branch}-kept-`;
  if (!git.branch || !branch.startsWith(prefix)) return undefined;
  return /^[\p{L}\p{N}\p{M}_-]+-([0-9a-f]{7})$/u.exec(branch.slice(prefix.length))?.[1];
}

function taskOf(job: RemoteJob): Task {
  if (job.kind === 'review') throw new Error('A review saves nothing.');
  return job.task;
}

/** Git verifies each object, and that the commit lacks none. */
async function receive({ repository: { git } }: Origin, commit: string, pack: string): Promise<void> {
  await git(['unpack-objects', '-q', '--strict'], { file: pack });
  if (!(await commitsAmong(git, [commit])).includes(commit)) throw new Error(`The commit ${commit} has not arrived.`);
  await git(['rev-list', '--objects', '--quiet', commit, '--not', '--all', '--']);
}

/** A task that has changed nothing in the end gets no branch. */
async function dropCheckpoint({ repository, team }: Origin, branch: string, commit: string): Promise<void> {
  const { git } = repository;
  const [head, work] = [`refs/heads/${branch}`, `${refsOf(team).work}/${branch}`];
  const [current, saved] = await Promise.all([commitAt(git, head), commitAt(git, work)]);
  if (!current || current !== saved || (await checkoutOf(repository, branch))) return;
  if (draftOf(await git(['cat-file', 'commit', current])) !== 'save') return;
  await updateRefs(git, [
    ['update', work, commit],
    ['delete', head, current],
  ]);
}

/**
 * A note of a copy makes its original count as merged once the copy is. So the copy has to be the task's alone, and
 * the original must not be another's work, unless the task builds on that.
 */
async function noteOwnCopies(origin: Origin, task: Task, { commit, copies }: RequestOf<'save'>): Promise<void> {
  if (copies.length === 0) return;
  const {
    repository: { git },
    team,
  } = origin;
  const { work, bases, copies: notes } = refsOf(team);
  const [refs, starts, known] = await Promise.all([
    listRefs(git, 'refs/heads', work),
    listRefs(git, bases),
    readCopies(origin),
  ]);
  const tipsOf = (...branches: (string | undefined)[]): string[] =>
    branches.flatMap((name) => [`refs/heads/${name}`, `${work}/${name}`]).flatMap((ref) => refs.get(ref) ?? []);
  const workIn = async (tips: string[], others: Iterable<string>): Promise<string[]> =>
    (await git(['rev-list', '--ignore-missing', '--stdin'], revisions(tips, others))).match(/\w+/g) ?? [];
  const withOriginals = (ids: string[]): Set<string> => new Set(ids.flatMap((id) => [id, ...(known.get(id) ?? [])]));

  const builtOn = [
    ...tipsOf(task.git.branch, task.git.mergeInto),
    ...task.after.flatMap((entry) => entry.commit ?? []),
  ];
  const [fresh, saved, own] = await Promise.all([
    workIn([commit], [...refs.values(), ...starts.values()]),
    workIn([...refs.values()], starts.values()),
    workIn(builtOn, starts.values()),
  ]);
  const others = withOriginals(saved).difference(withOriginals(own));
  const fitting = copies.filter(({ copy, original }) => fresh.includes(copy) && !others.has(original));
  await updateRefs(
    git,
    fitting.map(({ copy, original }) => ['update', `${notes}/${copy}/${original}`, original]),
  );
}
