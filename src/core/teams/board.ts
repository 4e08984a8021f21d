import { spendToday } from '../budget/record.ts';
import { checksOutside } from '../decisions/permissions.ts';
import { labelOf, toCents } from '../posts/publish.ts';
import type { ViewOf } from '../posts/record.ts';
import { revise, reviseAtOnce } from '../posts/revise.ts';
import type { State } from '../state.ts';
import { isStuck, openTasks, takesMember } from '../tasks/queries.ts';
import { changedRows, type Transaction, type Update } from '../transaction.ts';
import type { Team } from './record.ts';

export function boardOf(state: State, team: Team, now: number): ViewOf<'board'> {
  const { runtime, apiBackoff } = state.bot.main;
  const tasks = openTasks(state, team.id);
  const busy = tasks.filter(takesMember);
  const setup = team.setup ?? team.baseCheck.usualSetup;
  const { spentUsd, budgetUsd } = spendToday(team, now);
  return {
    kind: 'board',
    description: team.description,
    project: team.project?.name,
    base: team.base,
    check: team.check,
    setup: setup === undefined ? undefined : { command: setup, isUsual: !team.setup },
    baseCheck: baseCheckOf(team),
    permissions: team.permissions,
    state: team.closing ? 'closing' : team.paused === 'budget' ? 'over-budget' : team.paused ? 'paused' : 'open',
    members: team.members.map(({ name, role }) => {
      const task = busy.find(({ member }) => member === name);
      const reviews =
        name === team.reviewer
          ? busy.filter(({ state }) => state.kind === 'reviewing').map(({ number }) => number)
          : undefined;
      return { name, role, task: task && { ...labelOf(task), state: task.state.kind }, reviews };
    }),
    counts: {
      queued: tasks.filter((task) => task.state.kind === 'queued').length,
      blocked: tasks.filter(isStuck).length,
      done: team.doneCount,
    },
    spentUsd: toCents(spentUsd),
    budgetUsd: toCents(budgetUsd),
    warnings: [
      ...(runtime.sandbox ? [] : (['no-sandbox'] as const)),
      ...(checksOutside(team) ? (['check-outside'] as const) : []),
      ...(runtime.credentials ? [] : (['no-credentials'] as const)),
    ],
    modelTrouble: apiBackoff?.cause,
  };
}

function baseCheckOf({ baseCheck: { stage, verdict }, check, setup }: Team): ViewOf<'board'>['baseCheck'] {
  if (!check && !setup) return undefined;
  if (stage !== 'idle') return { status: 'running', commit: '' };
  return verdict && { status: verdict.failure ? 'failed' : 'passed', commit: verdict.commit };
}

/** Every board shows the state of the machine and of the model's API. */
export function refreshAllBoards(tx: Transaction): void {
  for (const team of Object.values(tx.state.teams)) {
    const post = tx.state.posts[team.id];
    if (post) revise(tx, post, boardOf(tx.state, team, tx.now));
  }
}

export function refreshBoards(tx: Transaction, update: Update): void {
  const { state, isMinor } = update;
  const ofTasks = isMinor ? [] : changedRows(update, 'tasks').map(({ team }) => team);
  for (const id of new Set([...changedRows(update, 'teams').map(({ id }) => id), ...ofTasks])) {
    const [team, post] = [state.teams[id], tx.state.posts[id]];
    if (!team || !post) continue;
    if (post.language !== team.language) {
      post.language = team.language;
      reviseAtOnce(post);
    }
    revise(tx, post, boardOf(state, team, tx.now), isMinor);
  }
}
