import { z } from 'zod';
import { type Destination, modelTrouble, permissionMode, timeRange, type Words } from '../values.ts';

/** What the rules need to know of the settings and the machine. Renewed at every start. */
const runtime = z.object({
  maxRunning: z.number(),
  budgetUsd: z.number(),
  loosestMode: permissionMode,
  sandbox: z.boolean(),
  credentials: z.boolean(),
  quietHours: timeRange.optional(),
});
export type Runtime = z.infer<typeof runtime>;

export const bot = z.object({
  runtime,
  lastSerial: z.number(),
  /** By user id. */
  lastOutcomeNotice: z.record(z.string(), z.number()),
  /** The model's API is failing: at `retryAt` one task tries it, and the rest wait for how that goes. */
  apiBackoff: z
    .object({
      cause: modelTrouble,
      failures: z.number(),
      /** The tasks that it has hit, the latest last. */
      failed: z.array(z.string()),
      retryAt: z.number().optional(),
      probe: z.string().optional(),
    })
    .optional(),
  lastTroubleNotice: z.object({ cause: modelTrouble, at: z.number() }).optional(),
  welcomedGuilds: z.array(z.string()),
});
export type Bot = z.infer<typeof bot>;

export type BotEvent =
  | { type: 'started'; runtime: Runtime }
  /** Only time has passed, which may let a queued task start. */
  | { type: 'tick' }
  /** From `teamlead notify`. */
  | ({ type: 'script-posted'; team: string } & Words)
  | { type: 'guild-joined'; destination: Destination };
