import { openDecision, withdrawDecisions } from '../decisions/lifecycle.ts';
import type { EventOf, Receipt } from '../events.ts';
import { mergesOf } from '../merges/queue.ts';
import { refuseMerge } from '../merges/rules.ts';
import { mergeIfOwn } from '../outcomes/announce.ts';
import { endDiscarded } from '../outcomes/discarded.ts';
import { openOutcomes, withdrawOutcomes } from '../outcomes/queries.ts';
import { dropProposedPlans } from '../plans/rules.ts';
import { publish } from '../posts/publish.ts';
import { retireCard, revise } from '../posts/revise.ts';
import { schedulesOf } from '../schedules/queries.ts';
import { removeSchedule } from '../schedules/rules.ts';
import { cancelTask, isLanding } from '../tasks/endings.ts';
import { openTasks, pollOf, taskId } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { tell } from '../tasks/transitions.ts';
import { find, IGNORED, OK, type Transaction, teamOf } from '../transaction.ts';
import type { Team } from './record.ts';
import { endUpstreamNotice } from './upstream.ts';

export function deleteTeam(tx: Transaction, event: Pick<EventOf<'delete'>, 'team' | 'force' | 'by'>): Receipt {
  const team = teamOf(tx, event);
  const tasks = openTasks(tx.state, team.id);
  const working = tasks.filter(isAtWork);
  if (!team.closing) {
    const inWait = tasks.filter(pollOf).map(({ number }) => number);
    const unfinished = tasks.map(({ number, title }) => ({ number, title }));
    team.closing = { by: event.by, since: tx.now, forceOffered: false, lastWords: [], inWait, unfinished };
    for (const task of working) tell(tx, task, { kind: 'wrap-up' });
    dropProposedPlans(tx, team);
    for (const { id } of schedulesOf(tx.state, team)) removeSchedule(tx, team, id);
    endUpstreamNotice(tx, team);
    for (const talk of Object.values(tx.state.talks)) if (talk.team === team.id) delete tx.state.talks[talk.id];
  }
  if (event.force) for (const task of working) cancelTask(tx, task);
  const wrappingUp = event.force ? [] : working.flatMap(({ member }) => member ?? []);
  return { kind: 'closing', name: team.name, wrappingUp, inWait: [...team.closing.inWait] };
}

/** In a team that is closing, only a member who is wrapping up and a merge that was tapped go on. */
export function stopAllButWrapUps(tx: Transaction, team: Team): void {
  const tasks = openTasks(tx.state, team.id);
  for (const task of tasks) if (!isAtWork(task) && !isLanding(tx, task)) cancelTask(tx, task);
  for (const merge of mergesOf(tx, team)) {
    if (merge.stage === 'asking') refuseMerge(tx, merge, { kind: 'check-denied' });
  }
  for (const outcome of Object.values(tx.state.outcomes)) {
    if (outcome.team !== team.id || !outcome.reviewDue) continue;
    outcome.reviewDue = undefined;
    mergeIfOwn(tx, team, outcome);
  }
  const isAnyoneWorking = tasks.some(isAtWork);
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

export function finishClosing(tx: Transaction, { team: id, branches, repository }: EventOf<'team-closed'>): Receipt {
  const team = tx.state.teams[id];
  if (!team?.closing) return IGNORED;

  const board = tx.state.posts[id];
  if (board?.view.kind === 'board') {
    board.active = false;
    revise(tx, board, { ...board.view, state: 'deleted', modelTrouble: undefined });
  }
  const { by, lastWords, inWait } = team.closing;
  const unmerged = openOutcomes(tx.state, id).flatMap(({ title, work }) =>
    work ? { title, branch: work.branch } : [],
  );
  for (const { number, title } of team.recent) {
    const branch = find(tx, 'tasks', taskId(id, number))?.git.branch;
    if (branch && branches.includes(branch) && !unmerged.some((named) => named.branch === branch))
      unmerged.push({ title, branch });
  }
  const hasFinished = (number: number): boolean =>
    team.recent.some((ended) => ended.number === number && ended.state === 'done');
  const unfinished = team.closing.unfinished?.filter(({ number }) => !hasFinished(number));
  const facts = { doneCount: team.doneCount, usd: team.spend.total, lastWords, inWait, branches, repository };
  publish(
    tx,
    team,
    { kind: 'closed', ...facts, unmerged, unfinished, leftOn: team.leftOn },
    { userId: by.id, notify: 'outcome' },
  );
  withdrawOutcomes(tx, id, 'team-deleted');
  endDiscarded(tx, team, 'team-deleted', () => true);
  retireCard(tx, team.lastCard);
  delete tx.state.teams[id];
  return OK;
}

function isAtWork({ state }: Task): boolean {
  return state.kind === 'working' || state.kind === 'executing';
}
