import { openTasks, spendToday, takesMember } from '../queries.ts';
import type { Decision } from '../records/decision.ts';
import type { Outcome } from '../records/outcome.ts';
import type { ViewOf } from '../records/post.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import { type Change, isFinished, type State } from '../state.ts';
import { find, type Transaction } from '../transaction.ts';
import { labelOf, openerId, publish, revise, reviseAtOnce } from './posts.ts';

/** Brings the cards up to date with the records that an event changed. `settled` is the state that the event left. */
export function presentChanges(tx: Transaction, settled: State, changes: Change[], isChatter: boolean): void {
  const boards = new Set<string>();
  for (const { table, id } of changes) {
    if (table === 'teams') boards.add(id);
    const task = table === 'tasks' ? settled.tasks[id] : undefined;
    if (task) {
      if (!isChatter) boards.add(task.team);
      presentTask(tx, task, isChatter);
    }
    // A decision's card names its task and links that task's thread.
    const decision = settled.decisions[table === 'decisions' ? id : (task?.decision ?? '')];
    if (decision && !decision.withLead) presentDecision(tx, decision);
    const outcome = table === 'outcomes' ? settled.outcomes[id] : undefined;
    if (outcome?.summarised) presentOutcome(tx, outcome);
  }
  for (const id of boards) {
    const [team, post] = [settled.teams[id], tx.state.posts[id]];
    if (!team || !post) continue;
    if (post.language !== team.language) {
      post.language = team.language;
      reviseAtOnce(post);
    }
    revise(tx, post, boardOf(settled, team, tx.now), isChatter);
  }
}

export function openThread(tx: Transaction, team: Team, task: Task): void {
  publish(tx, team, { kind: 'opener', task: labelOf(task) }, { id: openerId(task.id), task });
  publish(tx, team, taskCardOf(task), { id: task.id, task, inThread: true, pinned: true });
}

export function boardOf(state: State, team: Team, now: number): ViewOf<'board'> {
  const { host, hold } = state.bot.main;
  const tasks = openTasks(state, team.id);
  const busy = tasks.filter(takesMember);
  const { spentUsd, budgetUsd } = spendToday(team, now);
  return {
    kind: 'board',
    description: team.description,
    project: team.project?.name,
    base: team.base,
    check: team.check,
    permissions: team.permissions,
    state: team.closing ? 'closing' : team.paused === 'budget' ? 'over-budget' : team.paused ? 'paused' : 'open',
    members: team.members.map(({ name, role }) => {
      const task = busy.find(({ member }) => member === name);
      return { name, role, task: task && { ...labelOf(task), state: task.state } };
    }),
    counts: {
      queued: tasks.filter((task) => task.state === 'queued').length,
      blocked: tasks.filter((task) => task.state === 'blocked').length,
      done: team.doneCount,
    },
    spentUsd: toCents(spentUsd),
    budgetUsd: toCents(budgetUsd),
    warnings: [
      ...(host.sandbox ? [] : (['no-sandbox'] as const)),
      ...(host.credentials ? [] : (['no-credentials'] as const)),
    ],
    modelTrouble: hold?.cause,
  };
}

/** Every board shows the state of the machine and of the model's API. */
export function presentBoards(tx: Transaction): void {
  for (const team of Object.values(tx.state.teams)) {
    const post = tx.state.posts[team.id];
    if (post) revise(tx, post, boardOf(tx.state, team, tx.now));
  }
}

function presentTask(tx: Transaction, task: Task, isChatter: boolean): void {
  const post = find(tx, 'posts', task.id);
  if (!post) return;
  post.pinned = !isFinished(task);
  revise(tx, post, taskCardOf(task), isChatter);
}

function taskCardOf(task: Task): ViewOf<'task'> {
  const { state, step, progress, startedAt, endedAt } = task;
  const after = task.after.filter(({ status }) => status === 'pending').map(({ number }) => number);
  return {
    kind: 'task',
    task: labelOf(task),
    state,
    after,
    step,
    progress,
    startedAt,
    endedAt,
    usd: toCents(task.usd),
  };
}

function presentDecision(tx: Transaction, { id, subject, user, ...owners }: Decision): void {
  const team = tx.state.teams[owners.team];
  const task = owners.task ? find(tx, 'tasks', owners.task) : undefined;
  const view = { kind: 'decision', subject, task: task && labelOf(task) } as const;
  const post = tx.state.posts[id];
  if (post) revise(tx, post, view);
  else if (team) publish(tx, team, view, { id, task, userId: user.id, notify: 'decision', pinned: true });
}

function presentOutcome(tx: Transaction, outcome: Outcome): void {
  const team = tx.state.teams[outcome.team];
  const task = outcome.task ? find(tx, 'tasks', outcome.task) : undefined;
  const view = { kind: 'outcome', outcome, task: task && labelOf(task) } as const;
  const post = find(tx, 'posts', outcome.id);
  if (post) revise(tx, post, view);
  else if (team) publish(tx, team, view, { id: outcome.id, task, userId: outcome.askedBy.id, notify: 'outcome' });
}

/** A card is not edited for a change too small to show. */
function toCents(usd: number): number {
  return Math.round(usd * 100) / 100;
}
