import { labelOf, openerId, publish, revise, toCents } from '../posts/publish.ts';
import type { ViewOf } from '../posts/record.ts';
import type { Team } from '../teams/record.ts';
import { changedRows, find, type Transaction, type Update } from '../transaction.ts';
import { endOf, stepOf } from './queries.ts';
import { isFinished, type Task } from './record.ts';

export function openThread(tx: Transaction, team: Team, task: Task): void {
  publish(tx, team, { kind: 'opener', task: labelOf(task) }, { id: openerId(task.id), task });
  publish(tx, team, taskCardOf(task), { id: task.id, task, inThread: true, active: true });
}

function taskCardOf(task: Task): ViewOf<'task'> {
  return {
    kind: 'task',
    task: labelOf(task),
    state: task.state.kind,
    after: task.after.filter(({ status }) => status === 'pending').map(({ number }) => number),
    step: stepOf(task),
    jobs: task.sandbox.jobs,
    progress: task.progress.latest,
    startedAt: task.startedAt,
    endedAt: endOf(task),
    usd: toCents(task.usd),
  };
}

export function refreshTaskCards(tx: Transaction, update: Update): void {
  for (const task of changedRows(update, 'tasks')) {
    const post = find(tx, 'posts', task.id);
    if (!post) continue;
    post.active = !isFinished(task);
    revise(tx, post, taskCardOf(task), update.isMinor);
  }
}
