import { UserError } from '../core/errors.ts';
import { describeProblem, type Wording } from '../language/wording.ts';
import type { Logger } from '../system/logger.ts';
import { reasonOf } from './failures.ts';
import { type Card, notice } from './message/card.ts';

/** What to tell the user whose request threw. Anything unforeseen is logged instead of shown. */
export function explain(error: unknown, t: Wording, logger: Logger): Card {
  if (error instanceof UserError) return notice(describeProblem(error.problem, t));
  logger.error({ reason: reasonOf(error) }, "could not carry out a user's request");
  return notice(t.replies.unexpected);
}
