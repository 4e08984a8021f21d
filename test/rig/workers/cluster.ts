import { startWorld, type WorldOptions } from '../world.ts';
import { createMachine, type Machine, type MachineOptions } from './machine.ts';
import { startValkey } from './valkey.ts';

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** A world whose bot takes workers, with its Valkey. */
export async function startCluster(options: WorldOptions = {}) {
  await using onFailure = new AsyncDisposableStack();
  const valkey = await startValkey();
  onFailure.defer(valkey.close);
  const world = await startWorld({ ...options, env: { TEAMLEAD_QUEUE_URL: valkey.url, ...options.env } });
  onFailure.move();
  const machines: Machine[] = [];

  async function addMachine(name: string, machineOptions?: MachineOptions) {
    const machine = await createMachine(world, valkey, name, machineOptions);
    machines.push(machine);
    return machine;
  }

  return {
    world,
    valkey,
    machines,
    /** A machine whose worker has not been started. */
    addMachine,
    async addWorker(name: string, machineOptions?: MachineOptions) {
      const machine = await addMachine(name, machineOptions);
      await machine.joinsAfter(() => machine.worker.start());
      return machine;
    },
    report: () => [world.report(), ...machines.map(({ name, worker }) => `Log of ${name}\n${worker.log}`)].join('\n\n'),
    async close() {
      await Promise.all(machines.map((machine) => machine.close()));
      await world.close();
      await valkey.close();
    },
  };
}
