import { SnowflakeUtil } from 'discord.js';
import { tidy } from '../../core/parse-input.ts';
import type { State } from '../../core/state.ts';
import type { Team } from '../../core/teams/record.ts';

/** A letter that would make a name part of a longer word. Chinese has no spaces between words, so it never does. */
const WORD_LETTER = String.raw`[[\p{L}\p{N}_]--\p{Script=Han}]`;

/** The teams that a message here could be for: the channel's, or else the server's, or else all. */
export function teamsInReach(state: State, channelId: string, guildId: string | undefined): Team[] {
  const inServer = narrow(Object.values(state.teams), (team) => team.guildId === guildId);
  const inChannel = narrow(inServer, (team) => team.channelId === channelId);
  return narrow(inChannel, (team) => !team.closing);
}

/** The team that the text names first, or else whose member it names, or else the one that was active last. */
export function chooseTeam(teams: Team[], text: string, lastActive: (team: Team) => number): Team | undefined {
  const named = namedFirst(teams, text, (team) => [team]) ?? namedFirst(teams, text, (team) => team.members);
  const candidates = named ?? narrow(teams, (team) => !team.implicit);
  return candidates.toSorted((a, b) => lastActive(a) - lastActive(b)).at(-1);
}

/** When the team last posted a card that is still live, or its lead was last written to. */
export function lastActiveAt(state: State, team: Team, lastTalk = '0'): number {
  const posts = Object.values(state.posts).filter((post) => post.team?.id === team.id);
  // The user may answer a card before the bot has stored its message. A post's sequence is about when it was made.
  const times = posts.map(({ message, sequence }) => (message ? SnowflakeUtil.timestampFrom(message.id) : sequence));
  return Math.max(...times, SnowflakeUtil.timestampFrom(lastTalk));
}

/** Of names that start at the same place, the longest counts: `web-api` is not `web`. */
function namedFirst(teams: Team[], text: string, namesOf: (team: Team) => { name: string }[]): Team[] | undefined {
  const names = teams.flatMap(namesOf).map(({ name }) => fold(name));
  const patterns = names.toSorted((a, b) => b.length - a.length).map(wholeWord);
  const found = new RegExp(patterns.join('|'), 'v').exec(fold(text))?.[0];
  return found ? teams.filter((team) => namesOf(team).some(({ name }) => fold(name) === found)) : undefined;
}

function wholeWord(name: string): string {
  const isInsideWord = `(?<=${WORD_LETTER})(?=${WORD_LETTER})`;
  return `(?!${isInsideWord})${RegExp.escape(name)}(?!${isInsideWord})`;
}

function fold(text: string): string {
  return tidy(text).toLowerCase().replaceAll('-', ' ');
}

/** Those that fit, or all if none does. */
function narrow(teams: Team[], fits: (team: Team) => boolean): Team[] {
  return teams.some(fits) ? teams.filter(fits) : teams;
}
