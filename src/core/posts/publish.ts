import { claimNotification } from '../inbox/notify.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import { asStored, newId, nextSerial, type Transaction, teamOf } from '../transaction.ts';
import type { Destination } from '../values.ts';
import type { Milestone, Post, TaskLabel, View } from './record.ts';

export const PENDING_THREAD = 'pending';

interface Placement {
  id?: string;
  task?: Task;
  inThread?: boolean;
  userId?: string;
  /** Outside quiet hours a decision always notifies; an outcome does unless the user has only just heard of another. */
  notify?: 'decision' | 'outcome';
  active?: boolean;
}

/** The only way that anything reaches the user. */
export function publish(tx: Transaction, where: Team | Destination, view: View, placement: Placement = {}): Post {
  const { id = newId(tx, 'p'), task, inThread, notify, active = false } = placement;
  const team = 'id' in where ? where : undefined;
  const userId = placement.userId ?? task?.askedBy.id ?? team?.creator.id;
  const post: Post = {
    id,
    sequence: nextSerial(tx),
    team: team && { id: team.id, name: team.name },
    task: task?.id,
    guildId: where.guildId,
    channelId: where.channelId,
    threadId: inThread ? task?.threadId : undefined,
    language: where.language,
    userId,
    notifies: false,
    view: asStored(view),
    revision: 1,
    shown: 0,
    shownAt: 0,
    dueAt: 0,
    active,
  };
  if (notify) post.notifies = claimNotification(tx, post, notify);
  if (['outcome', 'lead', 'cut-off'].includes(view.kind)) retireWithTeam(tx, post);
  if (inThread && tx.state.posts[openerId(task?.id)]?.shown === 0) post.threadId = PENDING_THREAD;
  tx.state.posts[id] = post;
  return post;
}

/** Notes that the card has a button which needs its team. */
export function retireWithTeam({ state }: Transaction, post: Post): void {
  const team = state.teams[post.team?.id ?? ''];
  if (!team) post.isTeamGone = true;
  else if (post.earlierCard === undefined) [post.earlierCard, team.lastCard] = [team.lastCard ?? '', post.id];
}

export function markMilestone(tx: Transaction, task: Task, milestone: Milestone): void {
  publish(tx, teamOf(tx, task), { kind: 'milestone', task: labelOf(task), milestone }, { task, inThread: true });
}

export function labelOf({ id, number, title, member, machine, threadId }: Task): TaskLabel {
  return { id, number, title, member, machine, threadId };
}

export function openerId(task: string | undefined): string {
  return `${task}-o`;
}

/** A card is not edited for a change too small to show. */
export function toCents(usd: number): number {
  return Math.round(usd * 100) / 100;
}
