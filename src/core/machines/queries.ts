import type { Runtime } from '../bot/record.ts';
import { refuse } from '../errors.ts';
import { named } from '../parse-input.ts';
import type { State } from '../state.ts';
import { takesSlot } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Member } from '../teams/record.ts';
import { plain } from '../transaction.ts';
import type { LastHeard, Machine } from './record.ts';
import { OWN_MACHINE } from './record.ts';
/** The machine that a user names. */
export function resolveMachine({ bot, machines }: State, typed: string | undefined): string | undefined {
  if (!typed?.trim()) return undefined;
  const { machineName } = bot.main.runtime;
  const known = [...(machineName ? [{ name: machineName }] : []), ...Object.values(machines)];
  const { name } =
    named(known, typed) ?? refuse({ code: 'unknown-machine', name: typed, known: known.map((each) => each.name) });
  return name === machineName ? OWN_MACHINE : name;
}

/** The free slots of each machine that can be given work. The bot's own comes first. */
export function freeSlots({ bot, machines, tasks }: State): Map<string, number> {
  const workers = Object.values(plain(machines)).filter(
    ({ status, hasModelTrouble }) => status === 'up' && !hasModelTrouble,
  );
  const free = new Map([
    // A bot with no slots still runs the tasks that can go nowhere else.
    [OWN_MACHINE, Math.max(bot.main.runtime.maxRunning, 1)],
    ...workers.map(({ name, slots }) => [name, slots] as const),
  ]);
  for (const { machine = OWN_MACHINE } of Object.values(plain(tasks)).filter(takesSlot)) {
    const slots = free.get(machine);
    if (slots !== undefined) free.set(machine, slots - 1);
  }
  return free;
}

/** A task that has run stays with its clone and conversation. Any other takes the bot's own slot, or the emptiest worker's. */
export function machineFor(
  { bot }: State,
  task: Task,
  member: Member,
  free: ReadonlyMap<string, number>,
): string | undefined {
  const hasRoom = (name: string): boolean => (free.get(name) ?? 0) > 0;
  const wanted =
    task.hasRun && !task.isUnplaced
      ? (task.machine ?? OWN_MACHINE)
      : (task.tiedTo ?? (task.isUnplaced ? undefined : member.machine));
  if (wanted !== undefined) return hasRoom(wanted) ? wanted : undefined;
  const all = [...free.keys()].filter((name) => name !== OWN_MACHINE || bot.main.runtime.maxRunning > 0);
  const open = all.filter((name) => hasRoom(name) && (name !== task.leftMachine || all.length === 1));
  if (open.includes(OWN_MACHINE)) return OWN_MACHINE;
  return open.sort((a, b) => (free.get(b) ?? 0) - (free.get(a) ?? 0))[0];
}

/** The settings as they hold on a task's machine. A worker does not start without a sandbox. */
export function runtimeOf({ bot }: State, { machine }: Pick<Task, 'machine'>): Runtime {
  return machine ? { ...bot.main.runtime, sandbox: true } : bot.main.runtime;
}

export interface Load {
  name: string;
  status: Machine['status'] | 'model-trouble';
  running: number;
  slots: number;
  /** Unset for the bot's own machine. */
  heardAt?: number;
}

/** The bot's own machine, then the workers that need a look, then the rest. Empty for a bot that takes no workers. */
export function loadsOf({ bot, machines, tasks }: State, lastHeard: LastHeard): Load[] {
  const { machineName, maxRunning } = bot.main.runtime;
  if (!machineName) return [];
  const busy = Map.groupBy(Object.values(tasks).filter(takesSlot), ({ machine = OWN_MACHINE }) => machine);
  const workers = Object.values(machines).map(
    ({ name, status, slots, ...machine }): Load => ({
      name,
      status: status === 'up' && machine.hasModelTrouble ? 'model-trouble' : status,
      running: busy.get(name)?.length ?? 0,
      slots,
      heardAt: lastHeard(name) ?? machine.lastHeard,
    }),
  );
  const own = {
    name: machineName,
    status: 'up',
    running: busy.get(OWN_MACHINE)?.length ?? 0,
    slots: maxRunning,
  } as const;
  return [own, ...workers.sort((a, b) => Number(a.status === 'up') - Number(b.status === 'up'))];
}
