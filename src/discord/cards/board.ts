import type { ViewOf } from '../../core/posts/record.ts';
import type { Wording } from '../../language/wording.ts';
import type { Span } from './card.ts';
import { bold, type Card, code, dotted, type Line, line, short, small } from './card.ts';
import { STATE_ICONS, taskName } from './parts.ts';

type Board = ViewOf<'board'>;

/** `more` goes between the members and the totals. */
export function boardCard(name: string, board: Board, t: Wording, more: Card['blocks'] = []): Card {
  const { description, project, base, check, permissions, state, modelTrouble, setup, baseCheck } = board;
  const words = t.cards.board;
  const baseStatus = baseCheck && (check ? words.baseCheck : words.baseSetup)[baseCheck.status](base);
  const title = line('👥 ', bold(name));
  if (state === 'deleted') return { blocks: [title, small(words.states.deleted)] };
  return {
    blocks: [
      title,
      description && small(short(description, 160)),
      state !== 'open' && line(`⏸️ ${words.states[state]}`),
      modelTrouble && line(`⚠️ ${words.trouble[modelTrouble]}`),
      ...board.warnings.map((warning) => line(`⚠️ ${words.warnings[warning]}`)),
      baseCheck?.status === 'failed' && line(`❌ ${baseStatus}`),
      ...board.members.map((member) => memberLine(member, t)),
      ...more,
      small(...totalsOf(board, t)),
      setup && small(`${setup.isUsual ? words.usualSetup : words.setup}: `, code(setup.command, 80)),
      baseCheck?.status === 'running' && small(`🧪 ${baseStatus}`),
      baseCheck?.status === 'passed' && small(`✅ ${baseStatus} `, code(baseCheck.commit.slice(0, 7))),
    ],
    footer: dotted(project && short(`${project} (${base})`, 80), check && code(check, 60), words.mode(permissions)),
  };
}

export function totalsOf({ counts, spentUsd, budgetUsd }: Board, { cards: { board: words } }: Wording): Span[] {
  return dotted(
    counts.queued > 0 && words.queued(counts.queued),
    counts.blocked > 0 && words.blocked(counts.blocked),
    counts.done > 0 && words.done(counts.done),
    words.spend(spentUsd, budgetUsd),
  );
}

function memberLine({ name, role, task, reviews }: Board['members'][number], t: Wording): Line {
  if (reviews && !task) return line('🔍 ', ...dotted(bold(name), t.cards.board.reviews(reviews)));
  if (!task) return line('💤 ', ...dotted(bold(name), role && short(role, 30), t.cards.board.idle));
  // "Working" is the usual state, so it is left out to make the line fit a phone.
  const state = task.state !== 'working' && t.cards.taskStates[task.state];
  return line(`${STATE_ICONS[task.state]} `, ...dotted(bold(name), taskName(task, 36), state));
}
