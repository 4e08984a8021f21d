import { isDeepStrictEqual } from 'node:util';
import { isUrgent } from '../../../src/core/decisions/record.ts';
import { endOfQuietHours } from '../../../src/core/inbox/notify.ts';
import type { View } from '../../../src/core/posts/record.ts';
import type { Task } from '../../../src/core/tasks/record.ts';
import type { State } from '../../rig/discord/state.ts';
import type { Edit } from '../memory-store.ts';
import type { World } from '../world.ts';
import { ensure, type Invariant } from './invariant.ts';

/** Decisions, their reminders, and the kinds of final outcome. */
const MAY_NOTIFY: View['kind'][] = [
  'decision',
  'summary',
  'model-trouble',
  'merge-refused',
  'outcome',
  'closed',
  'script',
];

/** Every post reaches Discord once and ends up current, and only a decision or an outcome notifies. */
export function posting(world: World): Invariant {
  const { store, discord } = world;
  function inspectEnding(task: Task, edits: Edit[]): void {
    const outcomes = edits.filter(
      ({ table, before, after }) => table === 'outcomes' && !before && after?.task === task.id,
    );
    // Work that the user took although it fails has had its outcome.
    const expected = task.result?.isAccepted ? 0 : 1;
    ensure(
      task.plan ? outcomes.length <= 1 : outcomes.length === expected,
      'a finished task has one outcome',
      () => task,
    );
  }

  return {
    committed(edits) {
      for (const { table, before, after } of edits) {
        if (table === 'tasks' && after?.state.kind === 'done' && before?.state.kind !== 'done')
          inspectEnding(after, edits);
        if (table !== 'posts' || before || !after) continue;
        if (
          endOfQuietHours({
            state: { bot: { main: { runtime: world.runtime } } } as State,
            now: world.bot?.clock.now() ?? 0,
          })
        ) {
          ensure(!after.notifies, 'nothing notifies in the quiet hours', () => after);
        } else if (after.view.kind === 'decision') {
          ensure(after.notifies === isUrgent(after.view.topic), 'a decision that holds work up notifies', () => after);
        }
      }
    },
    drained() {
      for (const { view, notified } of discord.messages) {
        ensure(!notified || MAY_NOTIFY.includes(view.kind), 'only decisions and outcomes notify', () => view);
      }
      for (const post of store.all('posts')) {
        const messages = discord.messagesOf(post.id);
        ensure(messages.length === 1, 'every post is shown once', () => ({ post, messages }));
        ensure(isDeepStrictEqual(messages[0]?.view, post.view), 'every card ends up current', () => ({
          post,
          messages,
        }));
      }
      for (const { id } of store.all('outcomes')) ensure(store.peek('posts', id), 'every outcome is posted', () => id);
      for (const { id, state } of store.all('tasks')) {
        const view = store.peek('posts', id)?.view;
        ensure(view?.kind === 'task' && view.state === state.kind, 'every card ends up current', () => ({
          state,
          view,
        }));
      }
      for (const { view } of discord.cards('board')) {
        const isIdle = view.members.every(({ task }) => !task) && view.counts.queued + view.counts.blocked === 0;
        ensure(
          isIdle && !view.modelTrouble && ['open', 'deleted'].includes(view.state),
          'every card ends up current',
          () => view,
        );
      }
    },
  };
}
