import type { BotEvent, Event, EventOf, Receipt, UserEvent } from '../events.ts';
import { postLost, postPlaced, postSending, postShown } from '../filter/posts.ts';
import { find, IGNORED, OK, type Transaction } from '../transaction.ts';
import { assign, run } from './assign.ts';
import { pause, resume, spent } from './budget.ts';
import { decide } from './choices.ts';
import { deleteTeam, offerForce, teamClosed } from './closing.ts';
import { remind } from './decisions.ts';
import { mergeProgressed, mergeTapped, openPrTapped, prEnded } from './merges.ts';
import { guildJoined, scriptPosted } from './notices.ts';
import { detailsTapped, digested, summarised } from './outcomes.ts';
import { planProgressed, requestPlan } from './plans.ts';
import { leadAnswered } from './questions.ts';
import { configure, forget } from './settings.ts';
import { started } from './start-up.ts';
import { cancel, message, namedTask, retry, say } from './steering.ts';
import { leadReplied } from './talk.ts';
import { taskProgressed } from './task-table.ts';
import { add, create, remove } from './teams.ts';

type Rule<E> = (tx: Transaction, event: E) => Receipt;

const RULES: { [Type in (UserEvent | BotEvent)['type']]: Rule<EventOf<Type>> } = {
  create,
  assign,
  run,
  plan: requestPlan,
  say,
  message,
  cancel: (tx, event) => cancel(tx, namedTask(tx, event), event.by),
  retry: (tx, event) => retry(tx, namedTask(tx, event), event.by),
  pause,
  resume,
  add,
  remove,
  configure,
  forget,
  delete: deleteTeam,
  decide,
  details: detailsTapped,
  merge: mergeTapped,
  'open-pr': openPrTapped,

  started,
  tick: () => OK,
  spent,
  remind,
  'offer-force': offerForce,
  'team-closed': teamClosed,
  summarised,
  digested,
  'lead-answered': leadAnswered,
  'lead-replied': leadReplied,
  'pr-ended': prEnded,
  'script-posted': scriptPosted,
  'guild-joined': guildJoined,
  'post-sending': postSending,
  'post-placed': postPlaced,
  'post-shown': postShown,
  'post-lost': postLost,
  'caught-up': (tx, event) => (advanceCursor(tx, event) ? OK : IGNORED),
};

export function dispatch(tx: Transaction, event: Event): Receipt {
  if ('attempt' in event) {
    if ('task' in event) return taskProgressed(tx, event);
    return 'merge' in event ? mergeProgressed(tx, event) : planProgressed(tx, event);
  }
  if ('source' in event && event.source && !advanceCursor(tx, event.source)) return IGNORED;
  return (RULES[event.type] as Rule<Event>)(tx, event);
}

/** False if the message has been dealt with already. */
function advanceCursor(tx: Transaction, { channelId, messageId }: NonNullable<UserEvent['source']>): boolean {
  const isNew = BigInt(messageId) > BigInt(find(tx, 'cursors', channelId)?.messageId ?? 0);
  if (isNew) tx.state.cursors[channelId] = { messageId };
  return isNew;
}
