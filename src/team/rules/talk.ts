import type { EventOf, Receipt } from '../events.ts';
import { publish } from '../filter/posts.ts';
import { LIMITS } from '../limits.ts';
import type { Team } from '../records/team.ts';
import type { StoredFile, User } from '../records/values.ts';
import { IGNORED, keepNewest, newId, OK, type Turn, teamOf } from '../turn.ts';
import { headline, readText, within } from '../typed.ts';
import { openDecision } from './decisions.ts';

const EXCHANGES_KEPT = 6;
const EXCHANGE_LENGTH = 600;

export function talkToLead(turn: Turn, team: Team, by: User, text: string, files: StoredFile[]): Receipt {
  within('queuedTalks', Object.values(turn.state.talks).filter((talk) => talk.team === team.id).length + 1);
  const id = newId(turn, 'k');
  turn.state.talks[id] = { id, team: team.id, text: readWords(text, files), files, by };
  return { kind: 'team', team: team.id };
}

/** A file with no words is a message too. */
export function readWords(text: string, files: StoredFile[]): string {
  within('attachments', files.length);
  return files.length > 0 && !text.trim() ? '' : readText(text);
}

export function leadReplied(
  turn: Turn,
  { talk: id, text, failure, notes, proposals }: EventOf<'lead-replied'>,
): Receipt {
  const talk = turn.state.talks[id];
  if (!talk) return IGNORED;
  const team = teamOf(turn, talk);
  delete turn.state.talks[id];

  const remembered = notes.slice(0, LIMITS.notes - team.notes.length).map((note) => headline(note, LIMITS.noteLength));
  for (const note of remembered) team.notes.push({ id: newId(turn, 'a'), text: note });
  const said = [text ?? '', ...proposals.map((proposal) => `(proposed ${JSON.stringify(proposal)})`)].join(' ');
  keepNewest(
    team.talk,
    { user: headline(talk.text, EXCHANGE_LENGTH), lead: headline(said, EXCHANGE_LENGTH) },
    EXCHANGES_KEPT,
  );

  if (proposals.length > 0)
    openDecision(turn, team, { kind: 'proposal', text: text ?? '', proposals, files: talk.files }, talk.by);
  // A proposal's card carries the lead's words, so they are not posted twice.
  const reply = proposals.length > 0 ? '' : text;
  if (reply !== '' || remembered.length > 0)
    publish(turn, team, { kind: 'lead', text: reply, failure, remembered }, { userId: talk.by.id });
  return OK;
}
