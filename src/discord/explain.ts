import { Complaint } from '../language/complaint.ts';
import { phrase } from '../language/phrasing.ts';
import type { Wording } from '../language/wording.ts';
import type { Logger } from '../team/ports.ts';
import { Refused } from '../team/refusals.ts';
import { reasonOf } from './failures.ts';
import { type Card, notice } from './message/card.ts';

/** What to tell the user whose request threw. Anything unforeseen is logged instead of shown. */
export function explain(error: unknown, t: Wording, logger: Logger): Card {
  if (error instanceof Refused) return notice(phrase(t.refusals, 'code', error.refusal));
  if (error instanceof Complaint) return notice(error.word(t));
  logger.error({ reason: reasonOf(error) }, "could not carry out a user's request");
  return notice(t.replies.unexpected);
}
