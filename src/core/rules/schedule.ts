import type { Delay } from '../events.ts';
import { openTasks, takesMember, takesSlot } from '../queries.ts';
import type { Task } from '../records/task.ts';
import type { Member, Team } from '../records/team.ts';
import { find, log, type Transaction, teamOf } from '../transaction.ts';
import { guardBudget } from './budget.ts';
import { startCheck } from './checks.ts';
import { windDown } from './closing.ts';
import { startMerges } from './merge-queue.ts';
import { isHeld, reviewHold } from './model-trouble.ts';
import { block, moveTo } from './moves.ts';
import { concludePlan, wrapUp } from './outcomes.ts';
import { stoppedPredecessors } from './predecessors.ts';

/** Sets going whatever an event has made possible. It needs no judgement, so it costs no tokens. */
export function schedule(tx: Transaction): void {
  const { state } = tx;
  for (const team of Object.values(state.teams)) {
    if (team.closing) windDown(tx, team);
    guardBudget(tx, team);
  }
  reviewHold(tx);
  startQueuedTasks(tx);
  for (const plan of Object.values(state.plans)) concludePlan(tx, plan);
  startMerges(tx);
  for (const team of Object.values(state.teams)) wrapUp(tx, team);
}

/** Why a task that is still queued after scheduling has not started. */
export function delayOf(tx: Pick<Transaction, 'state'>, team: Team, task: Task): Delay {
  const busy = new Set(openTasks(tx.state, team.id).filter(takesMember).map(seatOf));
  return holdUp(tx, team, task) ?? (freeMember(team, task, busy) ? 'no-slot' : 'member-busy');
}

function startQueuedTasks(tx: Transaction): void {
  const tasks = Object.values(tx.state.tasks);
  const busy = new Set(tasks.filter(takesMember).map(seatOf));
  let slots = tx.state.bot.main.host.maxRunning - tasks.filter(takesSlot).length;

  for (const task of tasks.filter(({ state }) => state === 'queued').sort(byPriority(tx))) {
    const team = teamOf(tx, task);
    const stopped = stoppedPredecessors(task).map(({ number }) => `#${number}`);
    if (stopped.length > 0) block(tx, task, 'predecessor', stopped.join(', '));
    if (task.notBefore !== undefined && task.notBefore <= tx.now) task.notBefore = undefined;
    if (stopped.length > 0 || slots <= 0 || task.notBefore !== undefined || holdUp(tx, team, task)) continue;

    const member = freeMember(team, task, busy);
    if (!member) continue;
    start(tx, task, member);
    busy.add(seatOf(task));
    if (takesSlot(task)) slots--;
  }
}

function holdUp(tx: Pick<Transaction, 'state'>, team: Team, task: Task): Delay | undefined {
  if (task.after.some(({ status }) => status === 'pending')) return 'predecessors';
  if (team.paused) return 'paused';
  return task.next === 'work' && isHeld(tx) ? 'model-trouble' : undefined;
}

function freeMember(team: Team, task: Task, busy: ReadonlySet<string>): Member | undefined {
  return team.members.find(
    ({ name }) => (task.member ?? name) === name && !busy.has(seatOf({ team: team.id, member: name })),
  );
}

function start(tx: Transaction, task: Task, member: Member): void {
  const isNewToMember = task.startedAt === undefined || task.member === undefined;
  task.member = member.name;
  if (isNewToMember) log(tx, task, `task #${task.number} received: ${task.brief}`);
  if (task.startedAt === undefined) {
    task.startedAt = task.digestedAt = tx.now;
    const inherited = task.after.flatMap((entry) => (entry.commit && find(tx, 'tasks', entry.task)?.includes) || []);
    task.includes = [...new Set([task.number, ...inherited])];
  }

  if (task.next === 'work') {
    task.inbox.push(...member.mail.splice(0));
    const { hold } = tx.state.bot.main;
    if (hold) hold.probe = task.id;
  }
  if (task.clone !== 'ready') {
    task.clone = 'unready';
    moveTo(tx, task, 'preparing');
  } else if (task.next === 'check') startCheck(tx, task);
  else moveTo(tx, task, 'working');
}

/** Work that is under way goes before work that is not; then the oldest first. */
function byPriority({ state }: Transaction): (a: Task, b: Task) => number {
  // A failure may be one task's alone, so another gets to try the API before it does again.
  const failed = state.bot.main.hold?.failed ?? [];
  const rank = (task: Task): number => (task.next === 'check' ? 0 : task.startedAt === undefined ? 2 : 1);
  return (a, b) =>
    failed.indexOf(a.id) - failed.indexOf(b.id) ||
    rank(a) - rank(b) ||
    a.createdAt - b.createdAt ||
    a.number - b.number;
}

function seatOf({ team, member }: Pick<Task, 'team' | 'member'>): string {
  return `${team}/${member}`;
}
