import type { Delay } from '../events.ts';
import { openTasks, takesMember, takesSlot } from '../queries.ts';
import type { Task } from '../records/task.ts';
import type { Member, Team } from '../records/team.ts';
import { find, log, type Turn, teamOf } from '../turn.ts';
import { guardBudget } from './budget.ts';
import { startCheck } from './checks.ts';
import { windDown } from './closing.ts';
import { startMerges } from './merge-queue.ts';
import { isHeld, reviewHold } from './model-trouble.ts';
import { block, moveTo } from './moves.ts';
import { concludePlan, wrapUp } from './outcomes.ts';
import { stoppedPredecessors } from './predecessors.ts';

/** Sets going whatever an event has made possible. It needs no judgement, so it costs no tokens. */
export function schedule(turn: Turn): void {
  const { state } = turn;
  for (const team of Object.values(state.teams)) {
    if (team.closing) windDown(turn, team);
    guardBudget(turn, team);
  }
  reviewHold(turn);
  startQueuedTasks(turn);
  for (const plan of Object.values(state.plans)) concludePlan(turn, plan);
  startMerges(turn);
  for (const team of Object.values(state.teams)) wrapUp(turn, team);
}

/** Why a task that is still queued after scheduling has not started. */
export function delayOf(turn: Pick<Turn, 'state'>, team: Team, task: Task): Delay {
  const busy = new Set(openTasks(turn.state, team.id).filter(takesMember).map(seatOf));
  return holdUp(turn, team, task) ?? (freeMember(team, task, busy) ? 'no-slot' : 'member-busy');
}

function startQueuedTasks(turn: Turn): void {
  const tasks = Object.values(turn.state.tasks);
  const busy = new Set(tasks.filter(takesMember).map(seatOf));
  let slots = turn.state.bot.main.host.maxRunning - tasks.filter(takesSlot).length;

  for (const task of tasks.filter(({ state }) => state === 'queued').sort(byPriority(turn))) {
    const team = teamOf(turn, task);
    const stopped = stoppedPredecessors(task).map(({ number }) => `#${number}`);
    if (stopped.length > 0) block(turn, task, 'predecessor', stopped.join(', '));
    if (task.notBefore !== undefined && task.notBefore <= turn.now) task.notBefore = undefined;
    if (stopped.length > 0 || slots <= 0 || task.notBefore !== undefined || holdUp(turn, team, task)) continue;

    const member = freeMember(team, task, busy);
    if (!member) continue;
    start(turn, task, member);
    busy.add(seatOf(task));
    if (takesSlot(task)) slots--;
  }
}

function holdUp(turn: Pick<Turn, 'state'>, team: Team, task: Task): Delay | undefined {
  if (task.after.some(({ status }) => status === 'pending')) return 'predecessors';
  if (team.paused) return 'paused';
  return task.next === 'work' && isHeld(turn) ? 'model-trouble' : undefined;
}

function freeMember(team: Team, task: Task, busy: ReadonlySet<string>): Member | undefined {
  return team.members.find(
    ({ name }) => (task.member ?? name) === name && !busy.has(seatOf({ team: team.id, member: name })),
  );
}

function start(turn: Turn, task: Task, member: Member): void {
  const isNewToMember = task.startedAt === undefined || task.member === undefined;
  task.member = member.name;
  if (isNewToMember) log(turn, task, `task #${task.number} received: ${task.brief}`);
  if (task.startedAt === undefined) {
    task.startedAt = task.digestedAt = turn.now;
    const inherited = task.after.flatMap((entry) => (entry.commit && find(turn, 'tasks', entry.task)?.includes) || []);
    task.includes = [...new Set([task.number, ...inherited])];
  }

  if (task.next === 'work') {
    task.inbox.push(...member.mail.splice(0));
    const { hold } = turn.state.bot.main;
    if (hold) hold.probe = task.id;
  }
  if (task.clone !== 'ready') {
    task.clone = 'unready';
    moveTo(turn, task, 'preparing');
  } else if (task.next === 'check') startCheck(turn, task);
  else moveTo(turn, task, 'working');
}

/** Work that is under way goes before work that is not; then the oldest first. */
function byPriority({ state }: Turn): (a: Task, b: Task) => number {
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
