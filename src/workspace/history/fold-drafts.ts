import type { Task } from '../../core/tasks/record.ts';
import { filesWithMarkers } from '../changes.ts';
import { type Clone, pointAt, remember } from '../clone.ts';
import { listRefs } from '../git.ts';
import { forgetMoves } from '../reflogs.ts';
import { refsOf } from '../repository.ts';
import { type Commit, readCommits, usersTips, writeCommit } from './commits.ts';
import { noteCopies } from './copies.ts';
import { draftOf, givenMessage, joinMessages, reportAsMessage } from './messages.ts';

/**
 * Leaves only commits whose message a member wrote. The files stay as they are. This comes before the check, so that
 * the commit that passes is the one that lands. The record's commit must be in the repository.
 */
export async function foldDrafts(clone: Clone, task: Task): Promise<void> {
  const { name, email } = clone.settings;
  const git = clone.repository.git.with({ GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email });
  const commits = await readCommits(git, clone.record.commit, await usersTips(clone), '--first-parent');
  const firstDraft = commits.findIndex(({ message }) => draftOf(message));
  if (firstDraft < 0) return;
  const conflicted = commits.find(isConflicted)?.parents[0];
  if (conflicted && (await filesWithMarkers(git, { start: conflicted, commit: clone.record.commit })).length > 0)
    return;

  const amends = commits.slice(firstDraft).every(isSave) && (await mayAmend(clone, task, commits[firstDraft - 1]));
  const runs = amends ? [commits.slice(firstDraft - 1)] : runsOf(commits.slice(firstDraft));
  const made = new Map<string, string[]>();
  let tip = runs[0]?.[0]?.parents[0] as string;
  for (const run of runs) {
    const { tree, author } = run.at(-1) as Commit;
    const parents = [tip, ...run.flatMap((commit) => commit.parents.slice(1))];
    if (run.length > 1 && parents.length === 1 && tree === (await git(['rev-parse', `${tip}^{tree}`]))) continue;
    const message = clone.secrets.mask((amends && givenMessage(task)) || messageOf(run, task));
    tip = await writeCommit(git, { tree, parents, author, message });
    made.set(
      tip,
      run.map(({ id }) => id),
    );
  }
  await noteCopies(clone, made);
  await pointAt(clone, tip);
  forgetMoves(clone.folders);
  remember(clone, { commit: tip, amendable: made.has(tip) && commits.slice(-1).every(isSave) ? tip : undefined });
}

/** The commits that become one. A save joins the commit after it, and a conflict takes in all that follows. */
function runsOf(commits: Commit[]): Commit[][] {
  const runs: Commit[][] = [];
  for (const commit of commits) {
    const run = runs.at(-1);
    if (run && (run.every(isSave) || run.some(isConflicted))) run.push(commit);
    else runs.push([commit]);
  }
  return runs;
}

function messageOf(run: Commit[], task: Task): string {
  const messagesOf = (...kinds: ReturnType<typeof draftOf>[]): string[] =>
    run.map(({ message }) => message).filter((message) => kinds.includes(draftOf(message)));
  const own = messagesOf('own-conflict', undefined);
  return joinMessages([
    ...(own.length > 0 ? own : [givenMessage(task) ?? reportAsMessage(task)]),
    ...messagesOf('conflict'),
  ]);
}

/** The commit of an earlier round takes in what the next one mends, unless the user saw it or anything rests on it. */
async function mayAmend({ repository, team, record }: Clone, task: Task, commit: Commit | undefined): Promise<boolean> {
  if (!commit || commit.id !== record.amendable || commit.id === task.shownCommit) return false;
  const holders = await listRefs(repository.git, `--contains=${commit.id}`);
  const own = [`refs/heads/${record.branch}`, `${refsOf(team).work}/${record.branch}`];
  return holders.keys().every((ref) => own.includes(ref));
}

function isSave({ message }: Commit): boolean {
  return draftOf(message) === 'save';
}

function isConflicted({ message }: Commit): boolean {
  return draftOf(message)?.endsWith('conflict') ?? false;
}
