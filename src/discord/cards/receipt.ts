import type { Receipt } from '../../core/events.ts';
import type { Wording } from '../../language/wording.ts';
import { type Card, line, notice } from '../message/card.ts';

/** Tells the user what came of their event. `gist` is for the receipts that carry no news of their own. */
export function receiptCard(receipt: Receipt, t: Wording, gist = t.replies.toLead): Card {
  const words = t.replies;
  switch (receipt.kind) {
    case 'assigned':
      return notice(words.assigned(receipt.number, receipt.member), receipt.delay && words.delays[receipt.delay]);
    case 'relayed': {
      const { number, member, state } = receipt;
      const hadStopped = state === 'done' || state === 'cancelled' || state === 'blocked';
      if (hadStopped) return notice(words.reopened(number));
      return notice(words.relayed(number, member), state === 'asking' && words.decideFirst);
    }
    case 'cancelled':
      return notice(words.cancelled(receipt.number), receipt.inWait && t.cards.stillRunning([receipt.number]));
    case 'closing': {
      const { wrappingUp, inWait } = receipt;
      return notice(
        gist,
        wrappingUp.length > 0 && words.wrappingUp(wrappingUp),
        inWait.length > 0 && t.cards.stillRunning(inWait),
      );
    }
    case 'details':
      return { blocks: [line(`${words.details} `, { channelId: receipt.channelId })] };
    default:
      return notice(gist);
  }
}
