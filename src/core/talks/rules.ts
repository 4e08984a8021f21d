import { openDecision } from '../decisions/lifecycle.ts';
import type { EventOf, Receipt } from '../events.ts';
import { LIMITS } from '../limits.ts';
import { headline, readWords, within } from '../parse-input.ts';
import { publish } from '../posts/publish.ts';
import type { Team } from '../teams/record.ts';
import { find, IGNORED, keepNewest, newId, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { StoredFile, User } from '../values.ts';
import { stillApplies } from './proposals.ts';
import type { TalkEvent } from './record.ts';

const EXCHANGES_KEPT = 6;
const EXCHANGE_LENGTH = 600;

export const TALK_RULES: Rules<TalkEvent> = {
  'lead-replied': takeLeadReply,
};

export function talkToLead(
  tx: Transaction,
  team: Team,
  by: User,
  text: string,
  files: StoredFile[],
  outcome?: string,
): Receipt {
  within('queuedTalks', Object.values(tx.state.talks).filter((talk) => talk.team === team.id).length + 1);
  const id = newId(tx, 'k');
  const about = outcome
    ? find(tx, 'outcomes', outcome)?.reports.map(({ number, title }) => ({ number, title }))
    : undefined;
  tx.state.talks[id] = { id, team: team.id, text: readWords(text, files), files, by, about };
  return { kind: 'to-lead' };
}

export function takeLeadReply(
  tx: Transaction,
  { talk: id, text, failure, notes, ...event }: EventOf<'lead-replied'>,
): Receipt {
  const talk = tx.state.talks[id];
  if (!talk) return IGNORED;
  const team = teamOf(tx, talk);
  delete tx.state.talks[id];

  const proposals = event.proposals.filter((proposal) => stillApplies(tx, team, proposal));
  const remembered = notes.slice(0, LIMITS.notes - team.notes.length).map((note) => headline(note, LIMITS.noteLength));
  for (const note of remembered) team.notes.push({ id: newId(tx, 'a'), text: note });
  const said = [text ?? '', ...proposals.map((proposal) => `(proposed ${JSON.stringify(proposal)})`)].join(' ');
  keepNewest(
    team.talkHistory,
    { user: headline(talk.text, EXCHANGE_LENGTH), lead: headline(said, EXCHANGE_LENGTH) },
    EXCHANGES_KEPT,
  );

  if (proposals.length > 0)
    openDecision(tx, team, { kind: 'proposal', text: text ?? '', proposals, files: talk.files }, talk.by);
  // A proposal's card carries the lead's words, so they are not posted twice.
  const reply = proposals.length > 0 ? '' : text;
  if (reply !== '' || remembered.length > 0)
    publish(tx, team, { kind: 'lead', text: reply, failure, remembered }, { userId: talk.by.id });
  return OK;
}
