import { isBackingOff } from '../bot/api-backoff.ts';
import { limitOn } from '../bot/model-limits.ts';
import type { Delay } from '../events.ts';
import { freeSlots, machineFor } from '../machines/queries.ts';
import type { Member, Team } from '../teams/record.ts';
import { find, log, plain, type Transaction, teamOf, where } from '../transaction.ts';
import { stoppedPredecessors } from './predecessors.ts';
import { openTasks, takesMember, takesSlot } from './queries.ts';
import type { Task } from './record.ts';
import { block, moveTo, startRun } from './transitions.ts';
import { startCheck } from './workspace.ts';

type QueuedTask = Task & { state: { kind: 'queued' } };

/** Why a task that is still queued after scheduling has not started. */
export function delayOf(tx: Pick<Transaction, 'state'>, team: Team, task: QueuedTask): Delay {
  const busy = new Set(openTasks(tx.state, team.id).filter(takesMember).map(memberKey));
  const obstacle = obstacleOf(tx, team, task);
  if (obstacle) return obstacle;
  const members = freeMembers(tx, team, task, busy);
  if (members.length === 0) return limitOn(tx, team, task.member) ? 'model-trouble' : 'member-busy';
  const ifAllWereIdle = freeSlots({ ...tx.state, tasks: {} });
  return members.some((member) => machineFor(tx.state, task, member, ifAllWereIdle) !== undefined)
    ? 'no-slot'
    : task.machine || task.tiedTo
      ? 'machine-away'
      : 'no-machine';
}

export function pauseOf({ paused }: Team): Delay | undefined {
  return paused && (paused === 'budget' ? 'over-budget' : 'paused');
}

export function startQueuedTasks(tx: Transaction): void {
  const queued = where(tx.state.tasks, isQueued).filter(isQueued);
  if (queued.length === 0) return;
  const busy = new Set(Object.values(plain(tx.state.tasks)).filter(takesMember).map(memberKey));
  const free = freeSlots(tx.state);
  let slots = free.values().reduce((sum, each) => sum + Math.max(0, each), 0);
  for (const task of queued.sort(byPriority(tx))) {
    const { state } = task;
    const team = teamOf(tx, task);
    const stopped = stoppedPredecessors(task).map(({ number }) => `#${number}`);
    if (stopped.length > 0) {
      block(tx, task, 'predecessor', stopped.join(', '));
      continue;
    }
    if (state.notBefore !== undefined && state.notBefore <= tx.now) state.notBefore = undefined;
    if (slots <= 0 || state.notBefore !== undefined || obstacleOf(tx, team, task)) continue;
    const [member, machine] =
      freeMembers(tx, team, task, busy)
        .map((candidate) => [candidate, machineFor(tx.state, task, candidate, free)] as const)
        .find(([, name]) => name !== undefined) ?? [];
    if (!member || machine === undefined) continue;
    place(task, member, machine);
    start(tx, task, member);
    busy.add(memberKey(task));
    if (!takesSlot(task)) continue;
    free.set(machine, (free.get(machine) ?? 0) - 1);
    slots--;
  }
}

export function isQueued(task: Task): task is QueuedTask {
  return task.state.kind === 'queued';
}

function obstacleOf(tx: Pick<Transaction, 'state'>, team: Team, task: QueuedTask): Delay | undefined {
  if (task.after.some(({ status }) => status === 'pending')) return 'predecessors';
  const { next, reviewer } = task.state;
  const isHeld = reviewer ? isBackingOff(tx) || limitOn(tx, team, reviewer) : next === 'work' && isBackingOff(tx);
  return pauseOf(team) ?? (isHeld ? 'model-trouble' : undefined);
}

function freeMembers(
  tx: Pick<Transaction, 'state'>,
  team: Team,
  task: QueuedTask,
  busy: ReadonlySet<string>,
): Member[] {
  const wanted = task.isForAnyone && !task.hasRun ? undefined : task.member;
  return team.members.filter(
    ({ name }) =>
      (wanted ? name === wanted : name !== team.reviewer) &&
      !busy.has(memberKey({ team: team.id, member: name })) &&
      !(task.state.next === 'work' && limitOn(tx, team, name)),
  );
}

function place(task: Task, member: Member, machine: string): void {
  if (!task.hasRun && !task.isUnplaced && member.machine === machine) task.tiedTo ??= machine;
  task.machine = machine || undefined;
  task.isUnplaced = undefined;
}

function start(tx: Transaction, task: QueuedTask, member: Member): void {
  const { next, consent, reviewer } = task.state;
  const isNewToMember = task.startedAt === undefined || task.member !== member.name;
  task.member = member.name;
  if (isNewToMember) log(tx, task, `task #${task.number} received: ${task.brief}`);
  if (!task.hasRun) {
    task.startedAt = task.progress.digestedAt = tx.now;
    const inherited = task.after.flatMap((entry) => (entry.commit && find(tx, 'tasks', entry.task)?.git) || []);
    const snapshots = [task.git.wip ?? [], ...inherited.map((git) => git.snapshots ?? [])].flat();
    task.git.includes = [...new Set([task.number, ...inherited.flatMap(({ includes }) => includes)])];
    task.git.snapshots = snapshots.length > 0 ? [...new Set(snapshots)] : undefined;
  }

  if (next === 'work') task.conversation.inbox.push(...member.mail.splice(0));
  const { apiBackoff } = tx.state.bot.main;
  if (apiBackoff && (next === 'work' || reviewer)) apiBackoff.probe = task.id;
  if (task.git.clone !== 'ready' || !task.hasRun) {
    task.git.clone = 'unready';
    moveTo(tx, task, { kind: 'preparing', next, consent });
  } else if (next === 'check') startCheck(tx, task, consent);
  else startRun(tx, task, member.name);
}

/** Work that is under way goes before work that is not; then the oldest first. */
function byPriority({ state }: Transaction): (a: QueuedTask, b: QueuedTask) => number {
  // The API may be failing for one task alone, so tasks that it has failed go last.
  const failed = state.bot.main.apiBackoff?.failed ?? [];
  const rank = (task: QueuedTask): number => (task.state.next === 'check' ? 0 : task.startedAt === undefined ? 2 : 1);
  return (a, b) =>
    failed.indexOf(a.id) - failed.indexOf(b.id) ||
    rank(a) - rank(b) ||
    a.createdAt - b.createdAt ||
    a.number - b.number;
}

function memberKey({ team, member }: Pick<Task, 'team' | 'member'>): string {
  return `${team}/${member}`;
}
