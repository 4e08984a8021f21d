import type { EventOf, Receipt } from '../events.ts';
import { publish } from '../filter/posts.ts';
import { IGNORED, OK, type Turn, teamOf } from '../turn.ts';
import { readText } from '../typed.ts';

export function scriptPosted(turn: Turn, event: EventOf<'script-posted'>): Receipt {
  const view = { kind: 'script', text: readText(event.text, 'reportLength'), files: event.files } as const;
  publish(turn, teamOf(turn, event), view, { notify: 'outcome' });
  return OK;
}

export function guildJoined(turn: Turn, { venue }: EventOf<'guild-joined'>): Receipt {
  const { welcomedGuilds } = turn.state.bot.main;
  if (welcomedGuilds.includes(venue.guildId)) return IGNORED;
  welcomedGuilds.push(venue.guildId);
  publish(turn, venue, { kind: 'welcome' });
  return OK;
}
