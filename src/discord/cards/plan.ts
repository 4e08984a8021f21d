import type { PlannedTask } from '../../core/plans/record.ts';
import type { Proposal } from '../../core/talks/record.ts';
import { phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { type Card, dotted, line, present, quote, short, small, textFile } from './card.ts';
import { ROOM } from './parts.ts';

/** One short line for each task, so that twelve fit a phone's screen. The briefs are attached. */
export function planBody(goal: string, tasks: PlannedTask[], t: Wording): Card {
  const steps = tasks.map(({ title, brief, member, after = [] }, index) => {
    const earlier = after.map((key) => tasks.findIndex((task) => task.key === key) + 1);
    const notes = present([member, earlier.length > 0 && t.decisions.planAfter(earlier)]);
    return { heading: `${index + 1}. ${title}`, notes, brief };
  });
  const briefs = steps.map(({ heading, notes, brief }) => `## ${[heading, ...notes].join(' · ')}\n\n${brief}`);
  return {
    blocks: [
      quote(goal, { room: { characters: 100, lines: 1 } }),
      ...steps.map(({ heading, notes }) => line(...dotted(short(heading, 44), ...notes))),
    ],
    files: [textFile('plan.md', `${[goal, ...briefs].join('\n\n')}\n`)],
  };
}

export function proposalBody(text: string, proposals: Proposal[], t: Wording): Card {
  const actions = proposals.flatMap((proposal, index) => [
    line(`➡️ ${phrase(t.decisions.proposals, 'do', proposal)}`),
    'text' in proposal && quote(proposal.text, { room: ROOM.glance, fileName: `proposal-${index + 1}.md` }),
  ]);
  // Discord joins adjacent quotes, so the speaker gets a separate line between the two.
  const reasoning = [small(t.cards.speaker(t.cards.lead)), quote(text, { room: ROOM.paragraph, fileName: 'lead.md' })];
  // The actions come first, because they are what the user confirms, and the lead's text may not match them.
  return { blocks: [...actions, ...(text ? reasoning : [])] };
}
