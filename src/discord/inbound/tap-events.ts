import { carriesText } from '../../core/decisions/record.ts';
import type { UserEvent } from '../../core/events.ts';
import type { User } from '../../core/values.ts';
import type { Tap } from '../cards/custom-id.ts';
/** The event that a tap submits as it is. The other taps open a form, or only show something. */
export function eventOfTap(tap: Tap, by: User): UserEvent | undefined {
  switch (tap[0]) {
    case 'decide':
      return carriesText(tap[2]) ? undefined : { type: 'decide', decision: tap[1], choice: tap[2], by };
    case 'option':
      return { type: 'decide', decision: tap[1], choice: 'option', option: tap[2], by };
    case 'merge':
    case 'merge-anyway':
    case 'open-pr':
    case 'discard':
    case 'restore':
    case 'review-again':
    case 'undo':
    case 'details':
      return { type: tap[0], outcome: tap[1], by };
    case 'retry':
    case 'cancel':
      return { type: tap[0], task: tap[1], by };
    case 'resume':
      return { type: 'resume', team: tap[1], by };
    case 'retry-model':
      return { type: 'retry-model', by };
    default:
      return undefined;
  }
}
