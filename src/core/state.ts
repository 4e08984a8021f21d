import type { z } from 'zod';
import { type Bot, bot } from './bot/record.ts';
import { decision } from './decisions/record.ts';
import { machine } from './machines/record.ts';
import { merge } from './merges/record.ts';
import { isWaiting, outcome } from './outcomes/record.ts';
import { plan } from './plans/record.ts';
import { cursor, post, route } from './posts/record.ts';
import { pullRequest } from './pull-requests/record.ts';
import { schedule } from './schedules/record.ts';
import { talk } from './talks/record.ts';
import { isFinished, task } from './tasks/record.ts';
import { projectSettings, team } from './teams/record.ts';

export const SCHEMAS = {
  bot,
  machines: machine,
  teams: team,
  tasks: task,
  decisions: decision,
  outcomes: outcome,
  merges: merge,
  pullRequests: pullRequest,
  plans: plan,
  schedules: schedule,
  talks: talk,
  posts: post,
  projects: projectSettings,
  routes: route,
  cursors: cursor,
};

export type Table = keyof typeof SCHEMAS;
export type Row<T extends Table> = z.infer<(typeof SCHEMAS)[T]>;
export const TABLES = Object.keys(SCHEMAS) as Table[];

/** The records that are live. The rest are in the store alone, and are loaded when an event names one. */
export type State = { [T in Table]: Record<string, Row<T>> } & { bot: { main: Bot } };

/** A record's new value, or its removal. */
export interface Change<T extends Table = Table> {
  table: T;
  id: string;
  row: Row<T> | undefined;
}

export function emptyState(): State {
  const tables = Object.fromEntries(TABLES.map((table) => [table, {}])) as State;
  const runtime = { maxRunning: 0, budgetUsd: 0, loosestMode: 'strict', sandbox: false, credentials: false } as const;
  return {
    ...tables,
    bot: { main: { runtime, lastSerial: 0, notifications: {}, modelLimits: [], spendByDay: {}, welcomedGuilds: [] } },
  };
}

const LIVE_WHILE: { [T in Table]?: (row: Row<T>) => boolean } = {
  tasks: (task) => !isFinished(task) || task.git.clone !== 'none',
  outcomes: (outcome) =>
    !outcome.summarised ||
    isWaiting(outcome) ||
    outcome.merge?.status === 'merging' ||
    outcome.undo?.status === 'undoing' ||
    outcome.pullRequest?.status === 'opening' ||
    (outcome.pullRequest?.status === 'followed' && !['merged', 'closed', 'left'].includes(outcome.pullRequest.now)),
  plans: (plan) => plan.stage !== 'finished',
  posts: (post) => post.active || post.shown < post.revision,
  projects: () => false,
  routes: () => false,
  cursors: () => false,
};

export function isLive<T extends Table>(table: T, row: Row<T>): boolean {
  return LIVE_WHILE[table]?.(row) ?? true;
}

/** Records are immutable, so identity tells which ones an event touched. */
export function changesBetween(before: State, after: State): Change[] {
  const changes: Change[] = [];
  for (const table of TABLES) {
    const [old, current] = [before[table], after[table]] as Record<string, Row<Table>>[];
    if (!old || !current || old === current) continue;
    for (const id in current) if (current[id] !== old[id]) changes.push({ table, id, row: current[id] });
    for (const id in old) if (!(id in current)) changes.push({ table, id, row: undefined });
  }
  return changes;
}
