import type { EventOf, Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { labelOf, publish, revise } from '../posts/publish.ts';
import type { State } from '../state.ts';
import { decisionOf, stuckTasks, waitersOf } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import { changedRows, find, IGNORED, newId, OK, type Transaction, teamOf, type Update } from '../transaction.ts';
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

export function remind(tx: Transaction, event: EventOf<'remind'>): Receipt {
  const decision = tx.state.decisions[event.decision];
  if (decision?.remindAt === undefined) return IGNORED;
  decision.remindAt = undefined;

  const card = tx.state.posts[decision.id];
  if (card?.view.kind !== 'decision' || card.shown === 0) return OK;
  const { topic, task } = card.view;
  publish(
    tx,
    teamOf(tx, decision),
    { kind: 'reminder', topic, task, cardId: card.message?.id },
    { task: tx.state.tasks[decision.task ?? ''], userId: decision.user.id, notify: 'decision' },
  );
  return OK;
}

export function openDecisions(state: State, team: string): Decision[] {
  return Object.values(state.decisions).filter((decision) => decision.team === team);
}

export function refreshDecisionCards(tx: Transaction, update: Update): void {
  // A decision's card names its task and links that task's thread, so it follows the task too.
  const ofTasks = [...changedRows(update, 'tasks'), ...stuckTasks(update)].flatMap(
    (task) => decisionOf(update.state, task) ?? [],
  );
  for (const decision of new Set([...ofTasks, ...changedRows(update, 'decisions')])) {
    if (decision.withLead) continue;
    const { id, topic, user } = decision;
    const team = tx.state.teams[decision.team];
    const task = decision.task ? find(tx, 'tasks', decision.task) : undefined;
    const waiters = task && topic.kind === 'blocked' ? waitersOf(update.state, task) : undefined;
    const view = { kind: 'decision', topic, task: task && labelOf(task), waiters } as const;
    const notify = isUrgent(topic) ? 'decision' : undefined;
    const post = tx.state.posts[id];
    if (post) revise(tx, post, view);
    else if (team) publish(tx, team, view, { id, task, userId: user.id, notify, active: true });
  }
}
