import { DELAYS } from '../limits.ts';
import { labelOf, publish } from '../posts/publish.ts';
import { revise } from '../posts/revise.ts';
import type { State } from '../state.ts';
import { decisionOf, openTasks, stuckTasks, waitersOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import { changedRows, find, newId, type Transaction, type Update } from '../transaction.ts';
import type { User } from '../values.ts';
import { type Decision, isUrgent, type Resolution, type Topic } from './record.ts';

export function openDecision(tx: Transaction, team: Team, topic: Topic, user: User, task?: Task): Decision {
  const decision: Decision = {
    id: newId(tx, 'd'),
    team: team.id,
    task: task?.id,
    topic,
    user,
    withLead: topic.kind === 'question',
    remindAt: isUrgent(topic) ? tx.now + DELAYS.reminder : undefined,
  };
  tx.state.decisions[decision.id] = decision;
  return decision;
}

/** With no resolution, the decision is withdrawn. */
export function closeDecision(tx: Transaction, decision: Decision, resolution: Resolution = {}): void {
  delete tx.state.decisions[decision.id];

  const post = tx.state.posts[decision.id];
  if (post?.view.kind !== 'decision') return;
  post.active = false;
  // The card never reached Discord. It is still posted, but a settled decision should not notify.
  if (post.shown === 0 && post.sendingSince === undefined) post.notifies = false;
  revise(tx, post, { ...post.view, resolution, waiters: undefined });
}

export function withdrawDecisions(tx: Transaction, team: Team, matches: (topic: Topic) => boolean): void {
  for (const decision of openDecisions(tx.state, team.id)) {
    if (matches(decision.topic)) closeDecision(tx, decision);
  }
}

export function openDecisions(state: State, team: string): Decision[] {
  return Object.values(state.decisions).filter((decision) => decision.team === team);
}

/** The tasks that wait for it, oldest first. */
export function tasksHeldBy(state: State, { id, team }: Decision): Task[] {
  return openTasks(state, team).filter((task) => 'decision' in task.state && task.state.decision === id);
}

export function refreshDecisionCards(tx: Transaction, update: Update): void {
  const { before, state } = update;
  // A decision's card names its tasks and links their threads, so it follows them too, as they come and as they go.
  const ofTasks = [...changedRows(update, 'tasks'), ...stuckTasks(update)].flatMap((task) =>
    [task, before.tasks[task.id]].flatMap((version) => (version && decisionOf(state, version)) ?? []),
  );
  for (const decision of new Set([...ofTasks, ...changedRows(update, 'decisions')])) {
    if (decision.withLead) continue;
    const { id, topic, user } = decision;
    const team = tx.state.teams[decision.team];
    const task = decision.task ? find(tx, 'tasks', decision.task) : undefined;
    const held = tasksHeldBy(state, decision).map(({ number }) => number);
    const shared = held.length > (task ? 1 : 0) ? held : undefined;
    const waiters = task && !shared && topic.kind === 'blocked' ? waitersOf(state, task) : undefined;
    const view = { kind: 'decision', topic, task: task && labelOf(task), shared, waiters } as const;
    const notify = isUrgent(topic) ? 'decision' : undefined;
    const post = tx.state.posts[id];
    if (post) {
      post.task = task?.id;
      revise(tx, post, view);
    } else if (team) publish(tx, team, view, { id, task, userId: user.id, notify, active: true });
  }
}
