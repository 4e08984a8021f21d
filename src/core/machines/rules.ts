import { closeDecision } from '../decisions/lifecycle.ts';
import type { Topic } from '../decisions/record.ts';
import { joinOrOpen } from '../decisions/sharing.ts';
import type { Receipt } from '../events.ts';
import { DELAYS } from '../limits.ts';
import { within } from '../parse-input.ts';
import { markMilestone } from '../posts/publish.ts';
import { decisionOf, isStuck } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { isFinished } from '../tasks/record.ts';
import { moveTo, requeue, stopProcesses } from '../tasks/transitions.ts';
import type { Rules, Transaction } from '../transaction.ts';
import { find, IGNORED, OK, plain, teamOf, where } from '../transaction.ts';
import type { MachineEvent } from './record.ts';
export const MACHINE_RULES: Rules<MachineEvent> = {
  'machine-joined'(tx, { name, slots, boot }) {
    const known = tx.state.machines[name];
    const isSameProcess = known?.boot === boot;
    if (known?.status === 'up' && isSameProcess) return IGNORED;
    if (!known) within('machines', Object.keys(tx.state.machines).length + 1);
    if (known?.status === 'up') stopJobsOn(tx, name);
    const hasModelTrouble = isSameProcess ? known.hasModelTrouble : undefined;
    releaseLeftClones(tx, name, [...(known?.leftClones ?? [])]);
    tx.state.machines[name] = { name, slots, boot, status: 'up', since: tx.now, lastHeard: tx.now, hasModelTrouble };
    return OK;
  },
  'machine-silent'(tx, { name, lastHeard }) {
    const machine = tx.state.machines[name];
    if (machine?.status !== 'up') return IGNORED;
    Object.assign(machine, { status: 'silent', since: tx.now, lastHeard });
    stopJobsOn(tx, name);
    return OK;
  },
  'machine-lost'(tx, { name }) {
    const machine = tx.state.machines[name];
    if (machine?.status !== 'silent' || tx.now < machine.since + DELAYS.machineLost) return IGNORED;
    Object.assign(machine, { status: 'lost', since: tx.now });
    return OK;
  },
};

/** The time that the bot was down is not held against a worker. */
export function awaitMachines({ state, now }: Transaction): void {
  for (const machine of Object.values(state.machines)) {
    if (machine.status !== 'lost') Object.assign(machine, { status: 'silent', since: now });
  }
}

/** Moves tasks off the machines that cannot run them. Those that are tied to one share a decision, for as long as that lasts. */
export function reviewMachines(tx: Transaction): void {
  const { tasks, decisions } = tx.state;
  const machines = plain(tx.state.machines);
  const troubleOf = (name: string | undefined): 'lost' | 'model' | undefined => {
    if (!name) return undefined;
    const { status = 'lost', hasModelTrouble } = machines[name] ?? {};
    return status === 'lost' ? 'lost' : hasModelTrouble && 'model';
  };
  for (const decision of Object.values(decisions)) {
    const { topic } = decision;
    if (topic.kind === 'machine' && topic.cause !== 'setup' && troubleOf(topic.machine) !== topic.cause)
      closeDecision(tx, decision);
  }
  const teams = plain(tx.state.teams);
  const machineOf = (task: Task): string | undefined => {
    if (task.isUnplaced) return undefined;
    if (task.hasRun || task.state.kind !== 'queued' || task.tiedTo !== undefined) return task.machine ?? task.tiedTo;
    // It has no machine yet, but every member who could take it may be tied to one that is in trouble.
    const { members = [], reviewer } = teams[task.team] ?? {};
    const able = members.filter(({ name }) =>
      task.isForAnyone || !task.member ? name !== reviewer : name === task.member,
    );
    return able.every(({ machine }) => troubleOf(machine)) ? able[0]?.machine : task.machine;
  };
  for (const task of where(tasks, (each) => troubleOf(machineOf(each)))) {
    const machine = machineOf(task);
    const cause = troubleOf(machine);
    if (!machine || !cause) continue;
    if (isFinished(task)) {
      if (cause === 'lost') leaveClone(tx, task, machine);
    } else if (task.machine === machine && task.tiedTo === undefined && cause === 'lost') {
      moveOff(tx, task);
    } else if (
      task.state.kind === 'queued' ||
      (task.state.kind === 'blocked' && !decisionOf(tx.state, task)) ||
      (cause === 'lost' && (task.state.kind === 'polling' || task.state.kind === 'executing'))
    ) {
      holdForMachine(tx, task, { kind: 'machine', machine, cause });
    }
  }
  for (const { name, status, since } of Object.values(machines)) {
    if (status !== 'lost' || tx.now - since <= DELAYS.expiry) continue;
    const isNamed = Object.values(tx.state.teams).some(({ members }) =>
      members.some((member) => member.machine === name),
    );
    if (!isNamed) delete tx.state.machines[name];
  }
}

export function holdForMachine(tx: Transaction, task: Task, topic: Topic): void {
  requeue(tx, task);
  moveTo(tx, task, { kind: 'blocked', decision: joinOrOpen(tx, task, topic).id });
}

/** The task goes on elsewhere from its last saved work. Its conversation, and what was opened to it, stay behind. */
export function moveOff(tx: Transaction, task: Task): void {
  const { machine, state } = task;
  if (machine && task.hasRun) markMilestone(tx, task, { kind: 'moved', from: machine });
  // What the user has to decide about the work itself still stands, as does a merge that is under way.
  const isAboutWork =
    isStuck(task) || state.kind === 'merging' || decisionOf(tx.state, task)?.topic.kind === 'question';
  // Even work that was about to be checked goes back to its member, since the last save may lack the end of it.
  if (!isAboutWork) requeue(tx, task);
  Object.assign(task, { machine: undefined, tiedTo: undefined, isUnplaced: true, leftMachine: machine });
  if (task.result) task.result.baseVerdict = undefined;
  Object.assign(task.grants, { actions: [], ports: [], read: [] });
  task.conversation.session = undefined;
  task.git.clone = 'none';
}

/** A worker has credentials of its own, so their failure says nothing of the other machines'. */
export function noteModelTrouble(tx: Transaction, task: Task, detail: string): Receipt {
  const machine = tx.state.machines[task.machine ?? ''];
  if (!machine) return IGNORED;
  machine.hasModelTrouble = true;
  holdForMachine(tx, task, { kind: 'machine', machine: machine.name, cause: 'model', detail });
  return OK;
}

function stopJobsOn(tx: Transaction, name: string): void {
  for (const task of where(tx.state.tasks, ({ machine }) => machine === name)) {
    if (isFinished(task)) task.attempt++;
    else stopProcesses(tx, task);
  }
}

/** A task ends without its lost worker, which is asked to save the clone if it ever returns. */
function leaveClone(tx: Transaction, task: Task, name: string): void {
  const machine = tx.state.machines[name];
  if (machine && task.git.clone !== 'none') {
    machine.leftClones = [...(machine.leftClones ?? []), task.id];
    const team = teamOf(tx, task);
    if (task.state.kind === 'cancelled' && task.hasRun) {
      team.leftOn = [...(team.leftOn ?? []), { task: task.id, number: task.number, machine: name }];
      if (!team.closing) markMilestone(tx, task, { kind: 'left-on', machine: name });
    }
  }
  task.git.clone = 'none';
}

function releaseLeftClones(tx: Transaction, name: string, ids: string[]): void {
  for (const id of ids) {
    const task = find(tx, 'tasks', id);
    const team = task && tx.state.teams[task.team];
    if (!team || team.closing || task.machine !== name) continue;
    team.leftOn = team.leftOn?.filter((left) => left.task !== id);
    if (!isFinished(task) || task.git.clone !== 'none') continue;
    task.git.clone = 'unready';
    task.attempt++;
  }
}
