import { ButtonStyle } from 'discord.js';
import { type BlockCause, choicesOf, type Resolution, type Topic } from '../../core/decisions/record.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import { phrase } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { LABEL_LENGTH } from '../outbound/compose.ts';
import { type Block, bold, type Card, code, dotted, line, type Maybe, quote, short, small, verbatim } from './card.ts';
import {
  artifactParts,
  type Button,
  button,
  labelledButton,
  origin,
  outputEnd,
  ROOM,
  speakerOf,
  waitersLine,
  wholeOutput,
} from './parts.ts';
import { permissionBlocks, scopeLine } from './permission.ts';
import { planBody, proposalBody } from './plan.ts';
import { pullRequestBlocks, pullRequestHeadline } from './pull-request.ts';
import { scheduleBlocks } from './schedule.ts';

type Asked = ViewOf<'decision'>;

export const TOPIC_ICONS: Record<Topic['kind'], string> = {
  permission: '🔐',
  question: '❓',
  'plan-first': '🗺️',
  blocked: '⛔',
  budget: '💰',
  'base-check': '🧪',
  force: '⏳',
  plan: '🗺️',
  'plan-failed': '⛔',
  proposal: '💡',
  model: '⚠️',
  'pr-green': '🟢',
  'pr-stuck': '⛔',
  schedule: '🗓️',
  machine: '🖥️',
  'model-limit': '⏸️',
  'spend-unknown': '💰',
};

const REFUSALS = ['deny', 'deny-with-note', 'retry', 'dismiss', 'cancel'] as const;
const REPORTED_BY_MEMBER: BlockCause[] = ['blocked', 'failed', 'silent'];

export function decisionCard(post: Post, view: ViewOf<'decision'>, t: Wording): Card {
  const { topic, task, resolution, waiters, shared } = view;
  const body = bodyOf(view, t);
  const isOpen = !resolution;
  // A phone's notification cuts off the footer, so the title goes here to say which task is blocked.
  const title = topic.kind === 'blocked' && !shared && task && short(task.title, 30);
  const icon = topic.kind === 'pr-green' && topic.refusal ? '⚠️' : TOPIC_ICONS[topic.kind];
  return {
    blocks: [
      line(`${icon} `, ...dotted(bold(headlineOf(post, view, t)), title)),
      ...body.blocks,
      waitersLine(waiters, t),
      isOpen && shared && line(`⏳ ${t.decisions.shared(shared)}`),
      ...(isOpen || resolution.choice === 'always' ? [consequenceOf(topic, t)].flat() : []),
      ...(resolution ? resolutionBlocks(topic, resolution, t) : []),
    ],
    footer: origin(post, task),
    buttons: isOpen ? buttonsOf(post.id, topic, t) : [],
    // Nobody should approve what they cannot see.
    buttonsIfPartial:
      isOpen && (topic.kind === 'permission' || topic.kind === 'base-check')
        ? REFUSALS.filter((choice) => choicesOf(topic).includes(choice)).map((choice) =>
            button(choice, ['decide', post.id, choice], t),
          )
        : undefined,
    files: body.files,
  };
}

function headlineOf({ team }: Post, { topic, task, shared }: Asked, t: Wording): string {
  const words = t.decisions;
  const member = task?.member ?? t.cards.someone;
  const onTask = (who: string): string => (task ? `${who} (#${task.number})` : who);
  switch (topic.kind) {
    case 'permission': {
      const { purpose, action } = topic;
      const who = purpose === 'member' || purpose === 'wait' ? member : words.askers[purpose];
      const asker = task?.machine && purpose !== 'merge' ? words.onMachine(onTask(who), task.machine) : onTask(who);
      return words.asks(asker, phrase(words.actions, 'kind', action));
    }
    case 'question':
      return words.question(onTask(member));
    case 'plan-first':
      return words.planFirst(onTask(member));
    case 'blocked':
      return words.blocked[topic.cause](`#${task?.number}${shared ? ` (+${shared.length - 1})` : ''}`);
    case 'budget':
      return topic.day
        ? words.oldBudget(team?.name ?? '', topic.spentUsd, topic.day)
        : words.budget(team?.name ?? '', topic.spentUsd);
    case 'pr-green':
    case 'pr-stuck':
      return pullRequestHeadline(topic, t);
    case 'schedule':
      return t.schedules[topic.timing ? 'confirm' : 'unclear'];
    case 'machine':
      return words.machine[topic.cause](topic.machine);
    case 'spend-unknown':
      return words.spendUnknown(team?.name ?? '');
    case 'model-limit':
      return words.modelLimit(topic.family);
    case 'base-check':
      return words.baseCheck[topic.failure.cause](topic.base);
    case 'force':
      return words.force(team?.name ?? '', topic.members);
    case 'plan':
      return words.plan(topic.tasks.length);
    case 'plan-failed':
      return words.planFailed;
    case 'proposal':
      return words.proposal;
    case 'model':
      return words.model[topic.cause];
  }
}

function bodyOf({ topic, task }: Asked, t: Wording): Card {
  switch (topic.kind) {
    case 'permission':
      return { blocks: permissionBlocks(topic, task?.member, t) };
    case 'question': {
      const listed = needsList(topic.options) ? numbered(topic.options) : [];
      return {
        blocks: [
          quote(topic.question, { room: ROOM.paragraph, fileName: 'question.md' }),
          listed.length > 0 && quote(listed.join('\n'), { room: ROOM.paragraph, fileName: 'options.md' }),
        ],
      };
    }
    case 'plan-first':
      return { blocks: [quote(topic.plan, { room: { characters: 1200, lines: 20 }, fileName: 'plan.md' })] };
    case 'blocked': {
      if (topic.cause === 'predecessor') return { blocks: [line(t.decisions.needed(topic.detail))] };
      const speaker = speakerOf(task?.member, t);
      const detail = REPORTED_BY_MEMBER.includes(topic.cause)
        ? quote(topic.detail, { speaker, room: ROOM.glance, fileName: 'report.md' })
        : output(topic.detail, topic.cause === 'check' || topic.cause === 'setup' ? 'end' : 'start');
      const { blocks, files } = artifactParts(topic.artifacts);
      return { blocks: [topic.detail && detail, ...blocks], files };
    }
    case 'base-check': {
      const { setup, check, failure } = topic;
      const commands = [setup, check].filter(Boolean).join('\n');
      return {
        blocks: [
          verbatim(commands, { room: ROOM.glance, fileName: 'command.txt' }),
          outputEnd(failure),
          line(t.decisions[topic.holdsTasks ? 'settingsRetry' : 'baseAdvice']),
        ],
        files: [wholeOutput(failure)],
      };
    }
    case 'plan':
      return planBody(topic.goal, topic.tasks, t);
    case 'plan-failed':
      return { blocks: [line(short(topic.goal, 100)), topic.detail && output(topic.detail)] };
    case 'proposal':
      return proposalBody(topic.text, topic.proposals, t);
    case 'model':
      // For bad credentials Claude Code says to run /login. That is left out, as it would look like a Discord command.
      return { blocks: [topic.cause !== 'credentials' && topic.detail && output(topic.detail)] };
    case 'pr-green':
    case 'pr-stuck':
      return { blocks: pullRequestBlocks(topic, t) };
    case 'schedule':
      return { blocks: scheduleBlocks(topic, t) };
    case 'machine':
    case 'spend-unknown':
      return { blocks: [topic.detail && output(topic.detail)] };
    case 'model-limit':
    case 'budget':
    case 'force':
      return { blocks: [] };
  }
}

/** What the buttons would do, where their labels do not say it all. */
function consequenceOf(topic: Topic, t: Wording): Maybe<Block> | Maybe<Block>[] {
  const words = t.decisions;
  switch (topic.kind) {
    case 'permission':
      return scopeLine(topic.scope, t);
    case 'blocked':
      return topic.cause === 'predecessor' && line(words.startAnyway);
    case 'budget':
      return line(topic.day ? words.newDayChoices : words.budgetChoices(topic.raiseUsd));
    case 'pr-green':
      return small(`${t.pullRequests.merges(topic.base)} `, code(topic.head.slice(0, 7)));
    case 'pr-stuck':
      return small(t.pullRequests.stuckChoices[topic.cause]);
    case 'machine':
      return line(words.machineChoices[topic.cause]);
    case 'spend-unknown':
      return line(words.spendUnknownChoices);
    case 'model-limit':
      return [
        line(`${words.limitEnds} `, { time: topic.until }),
        topic.fallback && line(words.switchTo(topic.fallback)),
      ];
    case 'base-check':
      return topic.offersOutside && small(words.outsideCost);
    case 'force':
      return line(words.forceChoice);
    case 'model':
      return line(words.modelFix[topic.cause]);
    default:
      return undefined;
  }
}

function resolutionBlocks(topic: Topic, { by, text, ...chosen }: Resolution, t: Wording): Maybe<Block>[] {
  // Earlier releases stored a denial with a note as a reply.
  const choice = topic.kind === 'permission' && chosen.choice === 'reply' ? 'deny' : chosen.choice;
  const sentence = choice && by ? t.decisions.chosen[choice](by.name) : t.decisions.withdrawn;
  return [line('↳ ', bold(sentence)), text && quote(text, { room: { characters: 200, lines: 2 } })];
}

function buttonsOf(id: string, topic: Topic, t: Wording): Button[] {
  const options = topic.kind === 'question' ? topic.options : [];
  const labels = needsList(options) ? numbered(options) : options;
  return choicesOf(topic).flatMap((choice) =>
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
