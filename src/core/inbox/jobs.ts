import type { Timer } from '../jobs.ts';
import { timer } from '../jobs.ts';
import type { State } from '../state.ts';
export function inboxJobs({ bot, decisions }: State): Timer[] {
  const reminders = Object.values(decisions).flatMap(({ id, withLead, remindAt }) =>
    withLead || remindAt === undefined ? [] : timer(id, remindAt, { type: 'remind', decision: id }),
  );
  const summaries = Object.entries(bot.main.notifications).flatMap(([user, { pending }]) =>
    pending ? timer(user, pending.at, { type: 'summary-due', user }) : [],
  );
  return [...reminders, ...summaries];
}
