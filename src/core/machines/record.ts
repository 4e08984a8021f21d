import { z } from 'zod';

/** Stands for the bot's own machine wherever a machine is named. */
export const OWN_MACHINE = '';

/** A worker, keyed by its name. It is forgotten when it has been lost for long and nothing names it. */
export const machine = z.object({
  name: z.string(),
  slots: z.number(),
  /** Differs each time that the worker is started. */
  boot: z.string(),
  /** `silent`: its tasks wait for it. `lost`: they have gone elsewhere, or to the user. */
  status: z.enum(['up', 'silent', 'lost']),
  /** When its status last changed. */
  since: z.number(),
  /** As of then. While it is up, only its connection knows better. */
  lastHeard: z.number(),
  /** Its own model credentials do not work, so it is given no task. */
  hasModelTrouble: z.literal(true).optional(),
  /** The tasks that ended while it was lost, whose clones it still has. */
  leftClones: z.array(z.string()).optional(),
});
export type Machine = z.infer<typeof machine>;

/** When a worker was last heard, if that was since the bot started. */
export type LastHeard = (machine: string) => number | undefined;

export type MachineEvent =
  /** A worker has started, or has been heard again. */
  | { type: 'machine-joined'; name: string; slots: number; boot: string }
  /** By now the worker has stopped its jobs by itself, if it still runs. */
  | { type: 'machine-silent'; name: string; lastHeard: number }
  | { type: 'machine-lost'; name: string };
