import type { JobBase, Timer } from '../jobs.ts';
import { timer } from '../jobs.ts';
import { DELAYS } from '../limits.ts';
import type { State } from '../state.ts';
export function machineJobs({ machines }: State): Timer[] {
  return Object.values(machines).flatMap(({ name, status, since }) =>
    status === 'silent' ? timer(name, since + DELAYS.machineLost, { type: 'machine-lost', name }) : [],
  );
}

/** A job on a worker waits while that cannot be heard. */
export function canRun({ machines }: State, { machine }: JobBase): boolean {
  return !machine || machines[machine]?.status === 'up';
}
