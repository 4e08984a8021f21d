import type { EventOf, Receipt } from '../events.ts';
import { publish, revise } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { openDecisions } from '../queries.ts';
import type { Decision, Resolution, Subject } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import type { User } from '../records/values.ts';
import { IGNORED, newId, OK, type Transaction, teamOf } from '../transaction.ts';

export function openDecision(tx: Transaction, team: Team, subject: Subject, user: User, task?: Task): Decision {
  const decision: Decision = {
    id: newId(tx, 'd'),
    team: team.id,
    task: task?.id,
    subject,
    user,
    withLead: subject.kind === 'question',
    remindAt: tx.now + DELAYS.reminder,
  };
  tx.state.decisions[decision.id] = decision;
  return decision;
}

/** With no resolution, the decision is withdrawn. */
export function closeDecision(tx: Transaction, decision: Decision, resolution: Resolution = {}): void {
  const task = tx.state.tasks[decision.task ?? ''];
  if (task?.decision === decision.id) task.decision = undefined;
  delete tx.state.decisions[decision.id];

  const post = tx.state.posts[decision.id];
  if (post?.view.kind !== 'decision') return;
  post.pinned = false;
  // If Discord was unreachable all along, nobody should be woken for what is settled.
  if (post.shown === 0 && post.sendingSince === undefined) post.notifies = false;
  revise(tx, post, { ...post.view, resolution });
}

export function withdrawDecisions(tx: Transaction, team: Team, matches: (subject: Subject) => boolean): void {
  for (const decision of openDecisions(tx.state, team.id)) {
    if (matches(decision.subject)) closeDecision(tx, decision);
  }
}

export function remind(tx: Transaction, event: EventOf<'remind'>): Receipt {
  const decision = tx.state.decisions[event.decision];
  if (decision?.remindAt === undefined) return IGNORED;
  decision.remindAt = undefined;

  const card = tx.state.posts[decision.id];
  if (card?.view.kind !== 'decision' || card.shown === 0) return OK;
  const { subject, task } = card.view;
  publish(
    tx,
    teamOf(tx, decision),
    { kind: 'reminder', subject, task, cardId: card.message?.id },
    { task: tx.state.tasks[decision.task ?? ''], userId: decision.user.id, notify: 'decision' },
  );
  return OK;
}
