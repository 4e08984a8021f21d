import type { Timer } from '../jobs.ts';
import { timer } from '../jobs.ts';
import type { State } from '../state.ts';
/** What a card says of today's spend is no longer true at midnight. */
export function budgetJobs({ teams }: State): Timer[] {
  const days = Object.values(teams).flatMap(({ spend }) => (spend.today > 0 || spend.raised > 0 ? spend.day : []));
  return [...new Set(days)].map((day) => timer('day', endOfDay(day), { type: 'tick' }));
}

function endOfDay(day: string): number {
  return Temporal.PlainDate.from(day).add({ days: 1 }).toZonedDateTime(Temporal.Now.timeZoneId()).epochMilliseconds;
}
