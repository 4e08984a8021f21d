import { noAccess } from '../decisions/access.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { resolveMachine } from '../machines/queries.ts';
import { headline, readText, within } from '../parse-input.ts';
import { workOnPullRequest } from '../pull-requests/branches.ts';
import { resolveMember } from '../teams/queries.ts';
import type { Team } from '../teams/record.ts';
import { asStored, find, openTeamOf, type Transaction } from '../transaction.ts';
import type { StoredFile } from '../values.ts';
import { openThread } from './card.ts';
import { asPredecessor } from './predecessors.ts';
import { openTasks, taskId } from './queries.ts';
import type { Task } from './record.ts';
import { noRetries } from './transitions.ts';

export const TITLE_LENGTH = 80;

type Order = Pick<Task, 'brief' | 'files' | 'askedBy'> &
  Partial<Pick<Task, 'title' | 'member' | 'planFirst' | 'plan' | 'goal' | 'isScheduled'>> &
  Pick<Task['git'], 'base' | 'mergeInto' | 'wip'> & { after?: number[]; machine?: string };

export function assignTask(tx: Transaction, event: EventOf<'assign'>): Receipt {
  const { text: brief, files, by: askedBy, member, after, planFirst, wip, machine } = event;
  return receiptOf(
    addTask(tx, openTeamOf(tx, event), { brief, files, askedBy, member, after, planFirst, wip, machine }),
  );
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
    title: headline(order.title ?? titleOf(brief, order.files), TITLE_LENGTH),
    brief,
    files: order.files,
    askedBy: order.askedBy,
    createdAt: tx.now,
    hasRun: false,
    member: order.member?.trim() ? resolveMember(team, order.member).name : undefined,
    isForAnyone: order.member?.trim() ? undefined : true,
    tiedTo: resolveMachine(tx.state, order.machine),
    after: predecessors.map(asPredecessor),
    plan: order.plan,
    goal: order.goal,
    isScheduled: order.isScheduled,
    planFirst: order.planFirst ?? false,
    state: { kind: 'queued', next: 'work' },
    attempt: 0,
    conversation: { inbox: [], history: [] },
    git: {
      clone: 'none',
      base: team.implicit ? (order.base ?? team.base) : undefined,
      pull: [],
      wip: order.wip,
      mergeInto: order.mergeInto ?? (team.project ? undefined : team.base),
      artifacts: [],
      insisted: [],
      asked: [],
      includes: [number],
    },
    sandbox: { generation: 0, jobs: [] },
    grants: { ...noAccess(), actions: [] },
    progress: { notes: [], digestedAt: tx.now },
    usd: 0,
    retryCounts: noRetries(),
  };
  const [place, another] = order.plan ? [] : order.files.flatMap(({ link }) => link?.place ?? []);
  if (place && !another) workOnPullRequest(team, task, asStored(place));
  tx.state.tasks[task.id] = task;
  openThread(tx, team, task);
  return task;
}

/** An address says nothing on a card, so what it points to is named instead. */
export function titleOf(text: string, files: StoredFile[]): string {
  return text.replace(/<?https?:\/\/\S+\/(?:issues|pull)\/(\d+)[!-~]*/gi, (address, number) => {
    const link = files.find((file) => file.link?.number === Number(number))?.link;
    return link ? `“${link.title}”` : address;
  });
}

export function numberedTask(tx: Transaction, team: Team, number: number): Task {
  return find(tx, 'tasks', taskId(team.id, number)) ?? refuse({ code: 'unknown-task', typed: `#${number}` });
}

export function receiptOf({ team, number }: Task): Receipt {
  return { kind: 'assigned', team, number };
}
