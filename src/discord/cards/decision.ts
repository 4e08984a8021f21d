import { ButtonStyle } from 'discord.js';
import { type BlockCause, CHOICES, type Resolution, type Subject } from '../../core/records/decision.ts';
import type { Post, TaskLabel, ViewOf } from '../../core/records/post.ts';
import { phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import {
  type Block,
  bold,
  type Card,
  dotted,
  line,
  type Maybe,
  quote,
  short,
  small,
  verbatim,
} from '../message/card.ts';
import { LABEL_LENGTH } from '../message/compose.ts';
import { artifactParts, type Button, button, cardLink, labelledButton, origin, ROOM, speakerOf } from './parts.ts';
import { actionBlocks, scopeSpans } from './permission.ts';
import { planBody, proposalBody } from './plan.ts';

type Asked = { subject: Subject; task?: TaskLabel };

const ICONS: Record<Subject['kind'], string> = {
  permission: '🔐',
  question: '❓',
  'plan-first': '🗺️',
  blocked: '⛔',
  budget: '💰',
  force: '⏳',
  plan: '🗺️',
  'plan-failed': '⛔',
  proposal: '💡',
  model: '⚠️',
};

const REFUSALS = ['deny', 'reply'] as const;
const IN_THE_MEMBERS_WORDS: BlockCause[] = ['blocked', 'failed', 'silent'];

export function decisionCard(post: Post, view: ViewOf<'decision'>, t: Wording): Card {
  const { subject, task, resolution } = view;
  const body = bodyOf(view, t);
  const isOpen = !resolution;
  // A lock screen does not reach the footer, and a number alone does not say what is stuck.
  const title = subject.kind === 'blocked' && task && short(task.title, 30);
  return {
    blocks: [
      line(`${ICONS[subject.kind]} `, ...dotted(bold(headlineOf(post, view, t)), title)),
      ...body.blocks,
      (isOpen || resolution.choice === 'always') && consequenceOf(subject, t),
      ...(resolution ? verdictOf(subject, resolution, t) : []),
    ],
    footer: origin(post, task),
    buttons: isOpen ? buttonsOf(post.id, subject, t) : [],
    // Nobody should approve what they cannot see.
    buttonsIfPartial:
      isOpen && subject.kind === 'permission'
        ? REFUSALS.map((choice) => button(choice, ['decide', post.id, choice], t))
        : undefined,
    files: body.files,
  };
}

export function reminderCard(post: Post, view: ViewOf<'reminder'>, t: Wording): Card {
  return {
    blocks: [line(`⏰ ${t.decisions.reminder} `, bold(headlineOf(post, view, t))), bodyOf(view, t).blocks[0]],
    footer: dotted(cardLink(post, view.cardId, t), origin(post, view.task)),
  };
}

export function headlineOf({ team }: Pick<Post, 'team'>, { subject, task }: Asked, t: Wording): string {
  const words = t.decisions;
  const member = task?.member ?? t.cards.someone;
  const onTask = (who: string): string => (task ? `${who} (#${task.number})` : who);
  switch (subject.kind) {
    case 'permission': {
      const { purpose, action } = subject;
      const who = purpose === 'member' || purpose === 'wait' ? member : words.askers[purpose];
      return words.asks(onTask(who), phrase(words.deeds, 'kind', action));
    }
    case 'question':
      return words.question(onTask(member));
    case 'plan-first':
      return words.planFirst(onTask(member));
    case 'blocked':
      return words.blocked[subject.cause](`#${task?.number}`);
    case 'budget':
      return words.budget(team?.name ?? '', subject.spentUsd);
    case 'force':
      return words.force(team?.name ?? '', subject.members);
    case 'plan':
      return words.plan(subject.tasks.length);
    case 'plan-failed':
      return words.planFailed;
    case 'proposal':
      return words.proposal;
    case 'model':
      return words.model[subject.cause];
  }
}

function bodyOf({ subject, task }: Asked, t: Wording): Card {
  switch (subject.kind) {
    case 'permission':
      return { blocks: [...actionBlocks(subject.action), subject.purpose === 'wait' && line(t.decisions.repeatedly)] };
    case 'question': {
      const listed = needsList(subject.options) ? numbered(subject.options) : [];
      return {
        blocks: [
          quote(subject.question, { room: ROOM.paragraph, fileName: 'question.md' }),
          listed.length > 0 && quote(listed.join('\n'), { room: ROOM.paragraph, fileName: 'options.md' }),
        ],
      };
    }
    case 'plan-first':
      return { blocks: [quote(subject.plan, { room: { characters: 1200, lines: 20 }, fileName: 'plan.md' })] };
    case 'blocked': {
      if (subject.cause === 'predecessor') return { blocks: [line(t.decisions.needed(subject.detail))] };
      const speaker = speakerOf(task?.member, t);
      const detail = IN_THE_MEMBERS_WORDS.includes(subject.cause)
        ? quote(subject.detail, { speaker, room: ROOM.glance, fileName: 'report.md' })
        : output(subject.detail, subject.cause === 'check' ? 'end' : 'start');
      const { blocks, files } = artifactParts(subject.artifacts);
      return { blocks: [subject.detail && detail, ...blocks], files };
    }
    case 'plan':
      return planBody(subject.goal, subject.tasks, t);
    case 'plan-failed':
      return { blocks: [line(short(subject.goal, 100)), subject.detail && output(subject.detail)] };
    case 'proposal':
      return proposalBody(subject.text, subject.proposals, t);
    case 'model':
      // Of credentials, Claude Code says to run /login, which here would read as a command of the bot's.
      return { blocks: [subject.cause === 'credit' && subject.detail && output(subject.detail)] };
    case 'budget':
    case 'force':
      return { blocks: [] };
  }
}

/** What the buttons would do, where their labels do not say it all. */
function consequenceOf(subject: Subject, t: Wording): Maybe<Block> {
  const words = t.decisions;
  switch (subject.kind) {
    case 'permission':
      return small(`${words.scope.label} `, ...scopeSpans(subject.scope, t, { isBesideAction: true }));
    case 'blocked':
      return subject.cause === 'predecessor' && line(words.startAnyway);
    case 'budget':
      return line(words.budgetChoices(subject.raiseUsd));
    case 'force':
      return line(words.forceChoice);
    case 'model':
      return line(words.modelFix[subject.cause]);
    default:
      return undefined;
  }
}

function verdictOf(subject: Subject, { by, text, ...chosen }: Resolution, t: Wording): Maybe<Block>[] {
  // A reply to a request for permission is a denial with a note.
  const choice = subject.kind === 'permission' && chosen.choice === 'reply' ? 'deny' : chosen.choice;
  const sentence = choice && by ? t.decisions.chosen[choice](by.name) : t.decisions.withdrawn;
  return [line('↳ ', bold(sentence)), text && quote(text, { room: { characters: 200, lines: 2 } })];
}

function buttonsOf(id: string, subject: Subject, t: Wording): Button[] {
  const options = subject.kind === 'question' ? subject.options : [];
  const labels = needsList(options) ? numbered(options) : options;
  return CHOICES[subject.kind].flatMap((choice) =>
    choice === 'option'
      ? labels.map((label, index) => labelledButton(label, ['option', id, index], ButtonStyle.Primary))
      : button(choice, ['decide', id, choice], t),
  );
}

function output(text: string, keep: 'start' | 'end' = 'start'): Block {
  return verbatim(text.trim(), { room: { characters: 500, lines: 8 }, keep, fileName: 'output.txt' });
}

/** An option too long for its button is written out on the card, and the two are tied by a number. */
function needsList(options: string[]): boolean {
  return options.some((option) => option.length > LABEL_LENGTH);
}

function numbered(options: string[]): string[] {
  return options.map((option, index) => `${index + 1}. ${option}`);
}
