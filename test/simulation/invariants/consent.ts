import { isDeepStrictEqual } from 'node:util';
import { isOpen, noAccess } from '../../../src/core/decisions/access.ts';
import { checksOutside } from '../../../src/core/decisions/permissions.ts';
import type { Decision } from '../../../src/core/decisions/record.ts';
import { covers, isOpening } from '../../../src/core/decisions/scopes.ts';
import type { EventOf } from '../../../src/core/events.ts';
import type { Team } from '../../../src/core/teams/record.ts';
import type { Action, Opening } from '../../../src/core/values.ts';
import type { Edit } from '../memory-store.ts';
import type { World } from '../world.ts';
import { Counter, ensure, type Invariant } from './invariant.ts';

/** Keeps its own books of what the user has approved, from taps alone, and holds every action that starts to them. */
export function consent({ store }: World): Invariant {
  const decided = new Set<string>();
  const grants = new Counter();
  const opened = new Set<string>();
  /** By the id of the decision that approved it. */
  const approved = new Map<string, Action>();
  const started = new Set<string>();
  const ended = new Set<string>();
  const approvedPlans = new Set<string>();
  /** Actions that started on a grant, and have neither ended nor been reported as cut off. */
  const unaccounted = new Counter();

  function recordTap({ choice, ...tap }: EventOf<'decide'>, edits: Edit[]): void {
    const edit = edits.find(({ table, id }) => table === 'decisions' && id === tap.decision);
    ensure(edit?.before && !edit.after && !decided.has(tap.decision), 'the first tap wins', () => tap);
    decided.add(tap.decision);
    const { topic, task = '' } = edit.before as Decision;
    if (choice !== 'approve' && choice !== 'always') return;
    if (topic.kind === 'plan-first') approvedPlans.add(task);
    if (topic.kind !== 'permission') return;
    approved.set(tap.decision, topic.action);
    // Only an opening is shared by several tasks.
    const held = edits.filter(
      (other) => other.table === 'tasks' && JSON.stringify(other.before?.state)?.includes(tap.decision),
    );
    if (isOpening(topic.action))
      for (const id of [task, ...held.map((other) => other.id)]) opened.add(keyOf(id, topic.action));
    else grants.add(keyOf(task, topic.action));
  }

  function start(team: Team | undefined, task: string, action: Action): void {
    const key = keyOf(task, action);
    if (isOpening(action) && (opened.has(key) || (team && isOpenToTeam(team, action)))) return;
    if (team?.approvals.some(({ scope }) => covers(scope, action))) return;
    ensure(grants.take(key), 'an action starts only on a grant, and once', () => ({ task, action }));
    unaccounted.add(key);
  }

  function end(execution: string, task: string, action: Action): void {
    if (!ended.has(execution)) unaccounted.take(keyOf(task, action));
    ended.add(execution);
  }

  return {
    committed(edits, cause) {
      if (cause?.type === 'decide') recordTap(cause, edits);
      for (const { table, before, after } of edits) {
        if (table === 'tasks' && before?.state.kind === 'executing') {
          // Its member has the result, or the error that its job ended with.
          const { id, action } = before.state;
          if (after?.conversation.inbox.some((message) => message.id === id)) end(id, before.id, action);
        }
        if (table === 'teams' && after?.allowedOutside && after.allowedOutside !== before?.allowedOutside) {
          ensure(
            !before || (cause?.type === 'decide' && cause.choice === 'outside'),
            'only a tap lets a check out',
            () => after,
          );
        }
        if (table === 'tasks' && after?.state.kind === 'executing' && after.state.isStarted) {
          const { id, action } = after.state;
          if (before?.state.kind === 'executing' && before.state.isStarted) continue;
          ensure(isDeepStrictEqual(approved.get(id), action), 'the bot runs only what was approved', () => after);
          start(undefined, after.id, action);
        } else if (table === 'posts' && !before && after?.view.kind === 'cut-off') {
          unaccounted.take(keyOf(after.view.task.id, after.view.action));
        } else if (table === 'teams' && (after?.approvals.length ?? 0) > (before?.approvals.length ?? 0)) {
          ensure(cause?.type === 'decide' && cause.choice === 'always', 'only Always allow stands', () => after);
        } else if (table === 'tasks' && before?.planFirst && !after?.planFirst) {
          ensure(approvedPlans.has(before.id), 'only the user approves a plan', () => after);
        }
      }
    },
    jobStarted(job) {
      if (job.kind !== 'check' && job.kind !== 'combine') return;
      const { team, confinement } = job;
      if (!team.check || confinement !== 'unsandboxed' || team.permissions === 'bypass' || checksOutside(team)) return;
      start(team, job.kind === 'check' ? job.task.id : job.merge.task, checkOf(team));
    },
    submitting(job, event) {
      if (event.type === 'action-ended') unaccounted.take(keyOf(event.task, event.action));
      if (job.kind === 'execute' && event.type === 'execution-ended') end(job.execution, job.task.id, job.action);
      if (job.kind === 'check') unaccounted.take(keyOf(job.task.id, checkOf(job.team)));
      if (job.kind === 'combine') unaccounted.take(keyOf(job.merge.task, checkOf(job.team)));
    },
    answered(event, receipt) {
      if (event.type === 'execution-starting' && receipt.kind === 'allowed') {
        ensure(!started.has(event.execution), 'an action starts only on a grant, and once', () => event);
        started.add(event.execution);
      }
      if (event.type !== 'permission-needed' || receipt.kind !== 'allowed') return;
      start(store.peek('teams', store.peek('tasks', event.task)?.team ?? ''), event.task, event.action);
    },
    drained() {
      ensure(unaccounted.remaining().length === 0, 'an action that is cut off is reported', () =>
        unaccounted.remaining(),
      );
    },
  };
}

function isOpenToTeam(team: Team, opening: Opening): boolean {
  return team.permissions === 'bypass' || isOpen(team, noAccess(), opening);
}

function checkOf(team: Team): Action {
  return { kind: 'command', command: [team.setup, team.check].filter(Boolean).join('\n'), sandboxed: false };
}

function keyOf(task: string, action: Action): string {
  return `${task} ${JSON.stringify(action, Object.keys(action).sort())}`;
}
