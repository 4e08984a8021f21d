import { z } from 'zod';
import { notifications } from '../inbox/record.ts';
import type { FromUser } from '../values.ts';
import { type Destination, modelTrouble, permissionMode, timeRange, type Words } from '../values.ts';

/** What the rules need to know of the settings and the machine. Renewed at every start. */
const runtime = z.object({
  maxRunning: z.number(),
  budgetUsd: z.number(),
  loosestMode: permissionMode,
  sandbox: z.boolean(),
  credentials: z.boolean(),
  /** What users call the bot's own machine. Set only where it takes workers. */
  machineName: z.string().optional(),
  quietHours: timeRange.optional(),
});
export type Runtime = z.infer<typeof runtime>;

/** One kind of model is at its usage limit, while the others still answer. */
const modelLimit = z.object({
  family: z.string(),
  /** The settings that turned out to mean this kind. The default is the empty one. */
  models: z.array(z.string()),
  until: z.number(),
  /** What the user chose to use until then. */
  fallback: z.string().optional(),
});
export type ModelLimit = z.infer<typeof modelLimit>;

export const bot = z.object({
  runtime,
  lastSerial: z.number(),
  /** By user id. */
  notifications: z.record(z.string(), notifications),
  /** Dollars, for each of the last few local days. Teams that have been deleted since count too. */
  spendByDay: z.record(z.string(), z.number()),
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
  lastTroubleNotice: z.object({ cause: modelTrouble, at: z.number(), post: z.string().optional() }).optional(),
  modelLimits: z.array(modelLimit),
  /** The store has just been migrated, so its cards are those of an earlier release. */
  isUpgraded: z.literal(true).optional(),
  welcomedGuilds: z.array(z.string()),
});
export type Bot = z.infer<typeof bot>;

export type BotEvent =
  | { type: 'started'; runtime: Runtime }
  /** Only time has passed, which may let a queued task start. */
  | { type: 'tick' }
  | (FromUser & { type: 'retry-model' })
  /** From `teamlead notify`. */
  | ({ type: 'script-posted'; team: string } & Words)
  | { type: 'guild-joined'; destination: Destination };
