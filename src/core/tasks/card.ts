import { labelOf, openerId, publish, retireWithTeam, toCents } from '../posts/publish.ts';
import type { ViewOf } from '../posts/record.ts';
import { revise } from '../posts/revise.ts';
import type { State } from '../state.ts';
import type { Team } from '../teams/record.ts';
import { changedRows, find, type Transaction, type Update } from '../transaction.ts';
import { endOf, isStuck, openTasks, stepOf } from './queries.ts';
import { isFinished, type Task } from './record.ts';

export function openThread(tx: Transaction, team: Team, task: Task): void {
  publish(tx, team, { kind: 'opener', task: labelOf(task) }, { id: openerId(task.id), task });
  publish(tx, team, taskCardOf(tx.state, task), { id: task.id, task, inThread: true, active: true });
}

function taskCardOf(state: State, task: Task): ViewOf<'task'> {
  const pending = task.after.filter(({ status }) => status === 'pending');
  const stuck = pending.flatMap((entry) => state.tasks[entry.task] ?? []).filter(isStuck);
  return {
    kind: 'task',
    task: labelOf(task),
    state: task.state.kind,
    after: pending.map(({ number }) => number),
    stuck: stuck.map(({ number, state }) => ({ number, state: state.kind })),
    isAccepted: task.state.kind === 'done' ? task.result?.isAccepted : undefined,
    // A task that has not begun is simply queued, and a pause would otherwise edit hundreds of cards.
    isPaused: (task.hasRun && !isFinished(task) && !!state.teams[task.team]?.paused) || undefined,
    leftOut: task.git.leftOut,
    step: stepOf(task),
    jobs: task.sandbox.jobs,
    progress: task.progress.latest,
    startedAt: task.startedAt,
    endedAt: endOf(task),
    usd: toCents(task.usd),
  };
}

export function refreshTaskCards(tx: Transaction, update: Update): void {
  const changed = changedRows(update, 'tasks');
  // A card says if a task that it waits for is stuck, so it follows those too.
  const ids = new Set(update.isMinor ? [] : changed.map(({ id }) => id));
  const dependants =
    ids.size === 0
      ? []
      : Object.values(update.state.tasks).filter(({ after }) => after.some(({ task }) => ids.has(task)));
  const ofTeams = changedRows(update, 'teams').flatMap(({ id, paused }) =>
    paused === update.before.teams[id]?.paused ? [] : openTasks(update.state, id),
  );
  for (const task of new Set([...changed, ...dependants, ...ofTeams])) {
    const post = find(tx, 'posts', task.id);
    if (!post) continue;
    post.active = !isFinished(task);
    if (task.state.kind === 'cancelled') retireWithTeam(tx, post);
    revise(tx, post, taskCardOf(update.state, task), update.isMinor);
  }
}
