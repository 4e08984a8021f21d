import { z } from 'zod';
import type { FromUser } from '../values.ts';
import { user } from '../values.ts';

/** A cron line, with its next few times in the machine's time zone. */
export const timing = z.object({ cron: z.string(), timeZone: z.string(), times: z.array(z.number()) });
export type Timing = z.infer<typeof timing>;

export const schedule = z.object({
  id: z.string(),
  team: z.string(),
  text: z.string(),
  member: z.string().optional(),
  askedBy: user,
  /** As the user put it, and then each correction. */
  when: z.array(z.string()),
  /** `reading`: the lead is turning `when` into a cron line. */
  stage: z.enum(['reading', 'deciding', 'running']),
  timing: timing.optional(),
  /** The number of the task of its latest run. */
  lastRun: z.number().optional(),
});
export type Schedule = z.infer<typeof schedule>;

export type ScheduleEvent =
  | (FromUser & { type: 'schedule'; team: string; text: string; when: string; member?: string })
  /** With no `cron`, `detail` says why there is none. */
  | { type: 'schedule-read'; schedule: string; cron?: string; detail?: string }
  | { type: 'schedule-due'; schedule: string };
