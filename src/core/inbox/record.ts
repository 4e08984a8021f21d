import { z } from 'zod';
import { topicKind } from '../decisions/record.ts';

/** One line of a list: something that waits for the user, or news that they have not been told. */
export const entry = z.object({
  /** That of its post. A paused team has its own id, since it may have no board. */
  id: z.string(),
  kind: z.union([
    topicKind,
    z.enum(['failing', 'disputed', 'refused', 'result', 'paused', 'held', 'done', 'notice', 'closed']),
  ]),
  team: z.object({ id: z.string(), name: z.string() }),
  channelId: z.string(),
  userId: z.string(),
  tasks: z.array(z.number()),
  subject: z.string().optional(),
});
export type Entry = z.infer<typeof entry>;

export const summaryCause = z.enum(['reminder', 'morning']);

/** What one user has been notified of, and what they have yet to be. */
export const notifications = z.object({
  /** The last outcome that notified. Others that follow it closely are named on its card instead. */
  burst: z.object({ at: z.number(), post: z.string().optional() }).optional(),
  /** What was posted silently, for a summary at `at` to bring. */
  pending: z.object({ at: z.number(), cause: summaryCause, missed: z.array(entry) }).optional(),
  /** The post of the latest summary, while anything on it still waits. */
  summary: z.string().optional(),
});
export type Notifications = z.infer<typeof notifications>;

/** A decision has waited for long, or the time has come to bring what was posted silently. */
export type InboxEvent = { type: 'remind'; decision: string } | { type: 'summary-due'; user: string };
