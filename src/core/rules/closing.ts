import type { EventOf, Receipt } from '../events.ts';
import { publish, revise } from '../filter/posts.ts';
import { openTasks } from '../queries.ts';
import type { Team } from '../records/team.ts';
import { IGNORED, OK, type Transaction, teamOf } from '../transaction.ts';
import { openDecision, withdrawDecisions } from './decisions.ts';
import { cancelTask, isLanding } from './endings.ts';
import { mergesOf } from './merge-queue.ts';
import { refuseMerge } from './merges.ts';
import { tell } from './moves.ts';
import { dropProposedPlans } from './plans.ts';

export function deleteTeam(tx: Transaction, event: Pick<EventOf<'delete'>, 'team' | 'force' | 'by'>): Receipt {
  const team = teamOf(tx, event);
  const tasks = openTasks(tx.state, team.id);
  const working = tasks.filter(({ state }) => state === 'working');
  if (!team.closing) {
    const watched = tasks.filter(({ watch }) => watch).map(({ number }) => number);
    team.closing = { by: event.by, since: tx.now, forceOffered: false, lastWords: [], watched };
    for (const task of working) tell(tx, task, { kind: 'wrap-up' });
    dropProposedPlans(tx, team);
    for (const talk of Object.values(tx.state.talks)) if (talk.team === team.id) delete tx.state.talks[talk.id];
  }
  if (event.force) for (const task of working) cancelTask(tx, task);
  const wrappingUp = event.force ? [] : working.flatMap(({ member }) => member ?? []);
  return { kind: 'closing', wrappingUp, watched: [...team.closing.watched] };
}

/** In a team that is closing, only a member who is wrapping up and a merge that was tapped go on. */
export function windDown(tx: Transaction, team: Team): void {
  const tasks = openTasks(tx.state, team.id);
  for (const task of tasks) if (task.state !== 'working' && !isLanding(tx, task)) cancelTask(tx, task);
  for (const merge of mergesOf(tx, team)) {
    if (merge.stage === 'asking') refuseMerge(tx, merge, { kind: 'check-denied' });
  }
  const isAnyoneWorking = tasks.some(({ state }) => state === 'working');
  withdrawDecisions(tx, team, ({ kind }) => kind !== 'force' || !isAnyoneWorking);
}

export function offerForce(tx: Transaction, event: EventOf<'offer-force'>): Receipt {
  const team = tx.state.teams[event.team];
  if (!team?.closing || team.closing.forceOffered) return IGNORED;
  team.closing.forceOffered = true;
  const members = openTasks(tx.state, team.id).flatMap(({ member }) => member ?? []);
  openDecision(tx, team, { kind: 'force', members }, team.closing.by);
  return OK;
}

export function teamClosed(tx: Transaction, { team: id, branches, repository }: EventOf<'team-closed'>): Receipt {
  const team = tx.state.teams[id];
  if (!team?.closing) return IGNORED;

  const board = tx.state.posts[id];
  if (board?.view.kind === 'board') {
    board.pinned = false;
    revise(tx, board, { ...board.view, state: 'deleted', modelTrouble: undefined });
  }
  const { by, lastWords, watched } = team.closing;
  const facts = { doneCount: team.doneCount, usd: team.spend.total, lastWords, watched, branches, repository };
  publish(tx, team, { kind: 'closed', ...facts }, { userId: by.id, notify: 'outcome' });
  delete tx.state.teams[id];
  return OK;
}
