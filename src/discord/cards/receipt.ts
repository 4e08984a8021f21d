import { UserError } from '../../core/errors.ts';
import type { Receipt } from '../../core/events.ts';
import { describeProblem, type Wording } from '../../language/wording.ts';
import type { Logger } from '../../system/logger.ts';
import { stackOf } from '../connection/errors.ts';
import { type Card, line, notice } from './card.ts';

/** Tells the user what came of their event. `fallback` is the sentence for receipts that have none of their own. */
export function receiptCard(receipt: Receipt, t: Wording, fallback = t.replies.toLead): Card {
  const words = t.replies;
  switch (receipt.kind) {
    case 'assigned':
      return notice(words.assigned(receipt.number, receipt.member), receipt.delay && words.delays[receipt.delay]);
    case 'relayed': {
      const { number, member, state } = receipt;
      const hadStopped = state === 'done' || state === 'cancelled' || state === 'blocked' || state === 'failing';
      if (hadStopped) return notice(words.reopened(number));
      return notice(words.relayed(number, member), state === 'asking' && words.decideFirst);
    }
    case 'cancelled':
      return notice(words.cancelled(receipt.number), receipt.inWait && t.cards.stillRunning([receipt.number]));
    case 'closing': {
      const { wrappingUp, inWait } = receipt;
      return notice(
        fallback,
        wrappingUp.length > 0 && words.wrappingUp(wrappingUp),
        inWait.length > 0 && t.cards.stillRunning(inWait),
      );
    }
    case 'check-fails':
      return notice(t.outcomes.needsMergeAnyway);
    case 'details':
      return { blocks: [line(`${words.details} `, { channelId: receipt.channelId })] };
    default:
      return notice(fallback);
  }
}

/** What to tell the user whose request threw. Anything unforeseen is logged instead of shown. */
export function errorCard(error: unknown, t: Wording, logger: Logger): Card {
  if (error instanceof UserError) return notice(describeProblem(error.problem, t));
  logger.error({ reason: stackOf(error) }, "could not carry out a user's request");
  return notice(t.replies.unexpected);
}
