import { z } from 'zod';
import type { ChargeNumber, FromUser } from '../values.ts';

/** What a team has spent, in dollars. `today` and `raised` are for `day`, a local date such as `2030-01-15`. */
export const spend = z.object({ day: z.string(), today: z.number(), raised: z.number(), total: z.number() });

interface Account {
  spend: z.infer<typeof spend>;
  budgetUsd: number;
}

export function localTime(now: number): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO(Temporal.Now.timeZoneId());
}

export function localDay(now: number, daysAgo = 0): string {
  return localTime(now).toPlainDate().subtract({ days: daysAgo }).toString();
}

export const DAYS_COUNTED = 7;

/** What all teams have spent. */
export function spendOfAll(byDay: Record<string, number>, now: number): { todayUsd: number; weekUsd: number } {
  const first = localDay(now, DAYS_COUNTED - 1);
  const week = Object.entries(byDay).filter(([day]) => day >= first);
  return { todayUsd: byDay[localDay(now)] ?? 0, weekUsd: week.reduce((sum, [, usd]) => sum + usd, 0) };
}

export function spendToday({ spend, budgetUsd }: Account, now: number): { spentUsd: number; budgetUsd: number } {
  const { today, raised } = spend.day === localDay(now) ? spend : { today: 0, raised: 0 };
  return { spentUsd: today, budgetUsd: budgetUsd + raised };
}

export type BudgetEvent =
  | (FromUser & { type: 'pause' | 'resume'; team: string })
  /** One response of a model. Besides the team, it is charged to the task, plan or outcome that is named. */
  | {
      type: 'spent';
      team: string;
      task?: string;
      plan?: string;
      outcome?: string;
      usd: number;
      byLead?: true;
      charge?: ChargeNumber;
    }
  /** A model has answered, and what that cost could not be found out. */
  | { type: 'spend-unknown'; team: string; detail: string };
