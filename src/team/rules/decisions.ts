import type { EventOf, Receipt } from '../events.ts';
import { publish, revise } from '../filter/posts.ts';
import { DELAYS } from '../limits.ts';
import { openDecisions } from '../queries.ts';
import type { Decision, Resolution, Subject } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import type { User } from '../records/values.ts';
import { IGNORED, newId, OK, type Turn, teamOf } from '../turn.ts';

export function openDecision(turn: Turn, team: Team, subject: Subject, user: User, task?: Task): Decision {
  const decision: Decision = {
    id: newId(turn, 'd'),
    team: team.id,
    task: task?.id,
    subject,
    user,
    withLead: subject.kind === 'question',
    remindAt: turn.now + DELAYS.reminder,
  };
  turn.state.decisions[decision.id] = decision;
  return decision;
}

/** With no resolution, the decision is withdrawn. */
export function closeDecision(turn: Turn, decision: Decision, resolution: Resolution = {}): void {
  const task = turn.state.tasks[decision.task ?? ''];
  if (task?.decision === decision.id) task.decision = undefined;
  delete turn.state.decisions[decision.id];

  const post = turn.state.posts[decision.id];
  if (post?.view.kind !== 'decision') return;
  post.pinned = false;
  // If Discord was unreachable all along, nobody should be woken for what is settled.
  if (post.shown === 0 && post.sendingSince === undefined) post.notifies = false;
  revise(turn, post, { ...post.view, resolution });
}

export function withdrawDecisions(turn: Turn, team: Team, matches: (subject: Subject) => boolean): void {
  for (const decision of openDecisions(turn.state, team.id)) {
    if (matches(decision.subject)) closeDecision(turn, decision);
  }
}

export function remind(turn: Turn, event: EventOf<'remind'>): Receipt {
  const decision = turn.state.decisions[event.decision];
  if (decision?.remindAt === undefined) return IGNORED;
  decision.remindAt = undefined;

  const card = turn.state.posts[decision.id];
  if (card?.view.kind !== 'decision' || card.shown === 0) return OK;
  const { subject, task } = card.view;
  publish(
    turn,
    teamOf(turn, decision),
    { kind: 'reminder', subject, task, cardId: card.message?.id },
    { task: turn.state.tasks[decision.task ?? ''], userId: decision.user.id, notify: 'decision' },
  );
  return OK;
}
