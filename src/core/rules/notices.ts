import type { EventOf, Receipt } from '../events.ts';
import { publish } from '../filter/posts.ts';
import { readText } from '../parse-input.ts';
import { IGNORED, OK, type Transaction, teamOf } from '../transaction.ts';

export function scriptPosted(tx: Transaction, event: EventOf<'script-posted'>): Receipt {
  const view = { kind: 'script', text: readText(event.text, 'reportLength'), files: event.files } as const;
  publish(tx, teamOf(tx, event), view, { notify: 'outcome' });
  return OK;
}

export function guildJoined(tx: Transaction, { venue }: EventOf<'guild-joined'>): Receipt {
  const { welcomedGuilds } = tx.state.bot.main;
  if (welcomedGuilds.includes(venue.guildId)) return IGNORED;
  welcomedGuilds.push(venue.guildId);
  publish(tx, venue, { kind: 'welcome' });
  return OK;
}
