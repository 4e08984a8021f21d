import { UserError } from '../../core/errors.ts';
import type { Delay, Receipt } from '../../core/events.ts';
import { describeProblem, type Wording } from '../../language/wording.ts';
import type { Logger } from '../../system/logger.ts';
import { stackOf } from '../connection/errors.ts';
import { type Card, line, notice } from './card.ts';

/** Whether the card that was tapped says all that there is to say. */
export function isPlainFromCard(receipt: Receipt): boolean {
  const isHeldUp = 'delay' in receipt && isPause(receipt.delay);
  return ['ok', 'team', 'decided', 'retried', 'resumed'].includes(receipt.kind) && !isHeldUp;
}

/** Tells the user what came of their event. `fallback` is the sentence for receipts that have none of their own. */
export function receiptCard(receipt: Receipt, t: Wording, fallback = t.replies.taken): Card {
  const words = t.replies;
  const delay = 'delay' in receipt && receipt.delay && words.delays[receipt.delay];
  switch (receipt.kind) {
    case 'assigned':
      return notice(words.assigned(receipt.number, receipt.member), delay);
    case 'relayed': {
      const { number, member, state } = receipt;
      const hadStopped = state === 'done' || state === 'cancelled' || state === 'blocked' || state === 'failing';
      const lapsed = receipt.lapsed && words.lapsed;
      if (hadStopped && !delay) return notice(words.reopened(number), lapsed);
      return notice(words.relayed(number, member), lapsed, state === 'asking' && words.decideFirst, delay);
    }
    case 'retried':
      return notice(words[delay ? 'requeued' : 'retried'](receipt.number), delay);
    case 'planning':
      return notice(delay ? words.planLater : words.planning, delay);
    case 'decided':
      return notice(fallback, delay);
    case 'resumed':
      return notice(delay || words.resumed);
    case 'to-lead':
      return notice(words.toLead);
    case 'cancelled':
      return notice(words.cancelled(receipt.number), receipt.inWait && t.cards.stillRunning([receipt.number]));
    case 'closing': {
      const { wrappingUp, inWait } = receipt;
      return notice(
        words.deleting(receipt.name),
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

function isPause(delay: Delay | undefined): boolean {
  return delay === 'paused' || delay === 'over-budget';
}

/** What to tell the user whose request threw. Anything unforeseen is logged instead of shown. */
export function errorCard(error: unknown, t: Wording, logger: Logger): Card {
  if (error instanceof UserError) return notice(describeProblem(error.problem, t));
  logger.error({ reason: stackOf(error) }, "could not carry out a user's request");
  return notice(t.replies.unexpected);
}
