import { messageLink } from 'discord.js';
import { openDecisions } from '../../core/decisions/lifecycle.ts';
import type { Post, ViewOf } from '../../core/posts/record.ts';
import type { State } from '../../core/state.ts';
import { openTasks } from '../../core/tasks/queries.ts';
import type { Task } from '../../core/tasks/record.ts';
import { boardOf } from '../../core/teams/board.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Wording } from '../../language/wording.ts';
import { boardCard } from './board.ts';
import { bold, type Card, dotted, type Line, line, type Maybe, present, type Span, short } from './card.ts';
import { headlineOf } from './decision.ts';
import { STATE_ICONS, taskName } from './parts.ts';

/** The open decisions, then the board, including the tasks that no member is working on. */
export function statusCard(state: State, team: Team, now: number, t: Wording): Card {
  const view = boardOf(state, team, now);
  const decisions = present(openDecisions(state, team.id).map(({ id }) => decisionLine(state.posts[id], t)));
  const failing = openTasks(state, team.id).map((task) => failingLine(task, state, t));
  decisions.push(...present(failing));
  const others = openTasks(state, team.id).filter(({ id }) => !view.members.some(({ task }) => task?.id === id));
  const tasks = others.map((task) => taskLine(task, t));
  const { blocks, footer } = boardCard(team.name, view, t, tasks);
  return { blocks: [decisions.length > 0 && line(bold(t.replies.status.decisions)), ...decisions, ...blocks], footer };
}

/** A question that is still with the lead has no post, and is not the user's to decide. */
function decisionLine(post: Post | undefined, t: Wording): Maybe<Line> {
  if (post?.view.kind !== 'decision') return undefined;
  const subject = subjectOf(post.view);
  return line(
    '✋ ',
    ...dotted(short(headlineOf(post, post.view, t), 70), subject && short(subject, 40), linkTo(post, t)),
  );
}

function failingLine({ state, number, title }: Task, { outcomes }: State, t: Wording): Maybe<Line> {
  if (state.kind !== 'failing' || !outcomes[state.outcome]?.summarised) return undefined;
  return line('✋ ', ...dotted(t.outcomes.taskFails(number), short(title, 40)));
}

function linkTo({ message, guildId, channelId }: Post, t: Wording): Maybe<Span> {
  const server = message?.channelId === channelId ? guildId : '@me';
  return message && { url: messageLink(message.channelId, message.id, server), label: t.cards.open };
}

/** What the decision is about, which a headline such as "ann asks" does not say. */
function subjectOf({ topic, task }: ViewOf<'decision'>): string | undefined {
  if (topic.kind === 'question') return topic.question;
  return topic.kind === 'plan' || topic.kind === 'plan-failed' ? topic.goal : task?.title;
}

function taskLine(task: Task, t: Wording): Line {
  return line(
    `${STATE_ICONS[task.state.kind]} `,
    ...dotted(taskName(task, 40), t.cards.taskStates[task.state.kind], task.member),
  );
}
