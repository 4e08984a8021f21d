import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { openThread } from '../filter/cards.ts';
import { LIMITS } from '../limits.ts';
import { headline, readText, within } from '../parse-input.ts';
import { openTasks, resolveMember, taskId } from '../queries.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import { find, openTeamOf, type Transaction } from '../transaction.ts';
import { noStrikes } from './moves.ts';
import { asPredecessor } from './predecessors.ts';
import { addGeneralist, implicitTeam, settingsFor } from './teams.ts';

export const TITLE_LENGTH = 80;

type Order = Pick<Task, 'brief' | 'files' | 'askedBy'> &
  Partial<Pick<Task, 'title' | 'member' | 'planFirst' | 'plan' | 'base' | 'gatherInto'>> & { after?: number[] };

export function assign(tx: Transaction, event: EventOf<'assign'>): Receipt {
  const { text: brief, files, by: askedBy, member, after, planFirst } = event;
  return receiptOf(addTask(tx, openTeamOf(tx, event), { brief, files, askedBy, member, after, planFirst }));
}

export function run(tx: Transaction, event: EventOf<'run'>): Receipt {
  const team = implicitTeam(tx, event);
  // Independent tasks should not wait for one another just for want of a name.
  const isFull = openTasks(tx.state, team.id).length >= team.members.length;
  if (isFull && team.members.length < LIMITS.members) addGeneralist(tx, team);
  const base = event.project && settingsFor(tx, event.project).base;
  return receiptOf(addTask(tx, team, { brief: event.text, files: event.files, askedBy: event.by, base }));
}

export function addTask(tx: Transaction, team: Team, { after = [], ...order }: Order): Task {
  within('openTasks', openTasks(tx.state, team.id).length + 1);
  within('predecessors', after.length);
  within('attachments', order.files.length);
  const brief = readText(order.brief);
  const predecessors = after.map((number) => numberedTask(tx, team, number));
  const number = ++team.taskCount;
  const task: Task = {
    id: taskId(team.id, number),
    team: team.id,
    number,
    title: headline(order.title ?? brief, TITLE_LENGTH),
    brief,
    files: order.files,
    askedBy: order.askedBy,
    createdAt: tx.now,
    member: order.member?.trim() ? resolveMember(team, order.member).name : undefined,
    after: predecessors.map(asPredecessor),
    plan: order.plan,
    planFirst: order.planFirst ?? false,
    state: 'queued',
    attempt: 0,
    next: 'work',
    inbox: [],
    heard: [],
    grants: [],
    inFlight: [],
    hosts: [],
    clone: 'none',
    base: team.implicit ? (order.base ?? team.base) : undefined,
    pull: [],
    gatherInto: order.gatherInto ?? (team.project ? undefined : team.base),
    includes: [number],
    notes: [],
    digestedAt: tx.now,
    usd: 0,
    strikes: noStrikes(),
  };
  tx.state.tasks[task.id] = task;
  openThread(tx, team, task);
  return task;
}

export function numberedTask(tx: Transaction, team: Team, number: number): Task {
  return find(tx, 'tasks', taskId(team.id, number)) ?? refuse({ code: 'unknown-task', typed: `#${number}` });
}

function receiptOf({ team, number }: Task): Receipt {
  return { kind: 'assigned', team, number };
}
