import type { EventOf, Receipt } from '../events.ts';
import { publish, revise } from '../filter/posts.ts';
import { openTasks } from '../queries.ts';
import type { Team } from '../records/team.ts';
import { IGNORED, OK, type Turn, teamOf } from '../turn.ts';
import { openDecision, withdrawDecisions } from './decisions.ts';
import { cancelTask, isLanding } from './endings.ts';
import { mergesOf } from './merge-queue.ts';
import { refuseMerge } from './merges.ts';
import { tell } from './moves.ts';
import { dropProposedPlans } from './plans.ts';

export function deleteTeam(turn: Turn, event: Pick<EventOf<'delete'>, 'team' | 'force' | 'by'>): Receipt {
  const team = teamOf(turn, event);
  const tasks = openTasks(turn.state, team.id);
  const working = tasks.filter(({ state }) => state === 'working');
  if (!team.closing) {
    const watched = tasks.filter(({ watch }) => watch).map(({ number }) => number);
    team.closing = { by: event.by, since: turn.now, forceOffered: false, lastWords: [], watched };
    for (const task of working) tell(turn, task, { kind: 'wrap-up' });
    dropProposedPlans(turn, team);
    for (const talk of Object.values(turn.state.talks)) if (talk.team === team.id) delete turn.state.talks[talk.id];
  }
  if (event.force) for (const task of working) cancelTask(turn, task);
  const wrappingUp = event.force ? [] : working.flatMap(({ member }) => member ?? []);
  return { kind: 'closing', wrappingUp, watched: [...team.closing.watched] };
}

/** In a team that is closing, only a member who is wrapping up and a merge that was tapped go on. */
export function windDown(turn: Turn, team: Team): void {
  const tasks = openTasks(turn.state, team.id);
  for (const task of tasks) if (task.state !== 'working' && !isLanding(turn, task)) cancelTask(turn, task);
  for (const merge of mergesOf(turn, team)) {
    if (merge.stage === 'asking') refuseMerge(turn, merge, { kind: 'check-denied' });
  }
  const isAnyoneWorking = tasks.some(({ state }) => state === 'working');
  withdrawDecisions(turn, team, ({ kind }) => kind !== 'force' || !isAnyoneWorking);
}

export function offerForce(turn: Turn, event: EventOf<'offer-force'>): Receipt {
  const team = turn.state.teams[event.team];
  if (!team?.closing || team.closing.forceOffered) return IGNORED;
  team.closing.forceOffered = true;
  const members = openTasks(turn.state, team.id).flatMap(({ member }) => member ?? []);
  openDecision(turn, team, { kind: 'force', members }, team.closing.by);
  return OK;
}

export function teamClosed(turn: Turn, { team: id, branches, repository }: EventOf<'team-closed'>): Receipt {
  const team = turn.state.teams[id];
  if (!team?.closing) return IGNORED;

  const board = turn.state.posts[id];
  if (board?.view.kind === 'board') {
    board.pinned = false;
    revise(turn, board, { ...board.view, state: 'deleted', modelTrouble: undefined });
  }
  const { by, lastWords, watched } = team.closing;
  const facts = { doneCount: team.doneCount, usd: team.spend.total, lastWords, watched, branches, repository };
  publish(turn, team, { kind: 'closed', ...facts }, { userId: by.id, notify: 'outcome' });
  delete turn.state.teams[id];
  return OK;
}
