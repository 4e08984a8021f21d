import { apply } from '../../../src/core/apply.ts';
import type { Problem } from '../../../src/core/errors.ts';
import { UserError } from '../../../src/core/errors.ts';
import type { Event } from '../../../src/core/events.ts';
import { inboxOf } from '../../../src/core/inbox/entries.ts';
import type { Post } from '../../../src/core/posts/record.ts';
import { isStuck } from '../../../src/core/tasks/queries.ts';
import { NotLoaded } from '../../../src/core/transaction.ts';
import { present } from '../../../src/discord/cards/card.ts';
import { readCustomId } from '../../../src/discord/cards/custom-id.ts';
import { cardOf } from '../../../src/discord/cards/post.ts';
import { replyEvent } from '../../../src/discord/inbound/routing.ts';
import { eventOfTap } from '../../../src/discord/inbound/tap-events.ts';
import { OWNER } from '../actors/user.ts';
import type { World } from '../world.ts';
import type { Invariant } from './invariant.ts';
import { ensure } from './invariant.ts';
/** Once things have settled, no card offers a button that the rules would refuse, and all that waits is in the inbox. */
export function cards(world: World): Invariant {
  const { store, discord } = world;

  /** What the rules would answer, without storing anything. */
  function refusalOf(event: Event): Problem | undefined {
    const absent = new Set<string>();
    for (let state = world.state; ;) {
      try {
        return void apply(state, event, world.bot.clock.now(), absent);
      } catch (error) {
        if (error instanceof UserError) return error.problem;
        if (!(error instanceof NotLoaded)) throw error;
        const { table, id } = error;
        const row = store.peek(table, id);
        if (row) state = { ...state, [table]: { ...state[table], [id]: row } };
        else absent.add(`${table}:${id}`);
      }
    }
  }

  function eventOf(customId: string, post: Post): Event | undefined {
    const tap = readCustomId(customId);
    ensure(tap, 'every button can be read', () => customId);
    const words = { by: OWNER, text: 'Go on.', files: [] };
    if (tap[0] === 'reply') return replyEvent(world.state, post, words);
    return tap[0] === 'decide'
      ? { type: 'decide', decision: tap[1], choice: tap[2], ...words }
      : eventOfTap(tap, OWNER);
  }

  return {
    atRest() {
      const { teams, tasks } = world.state;
      if (Object.values(teams).some(({ closing }) => closing)) return;
      const inbox = inboxOf(world.state);
      const isListed = (id: string): boolean => inbox.some((entry) => entry.id === id);
      for (const { post: id, isDeleted } of discord.messages) {
        const post = store.peek('posts', id);
        if (isDeleted || !post || post.shown < post.revision) continue;
        for (const { custom_id } of present(cardOf(post).buttons ?? [])) {
          const event = eventOf(custom_id, post);
          const problem = event && refusalOf(event);
          // Past a limit the user is told what to clear first. That is no fault of the card.
          ensure(!problem || problem.code === 'over-limit', 'no card offers a button that would be refused', () => ({
            custom_id,
            problem,
            post,
          }));
          const asksForUser = /^(decide|option|merge|merge-anyway|retry-model):/.test(custom_id);
          ensure(!asksForUser || isListed(id), 'all that waits is in the inbox', () => post);
        }
        const { view } = post;
        if (view.kind === 'summary') ensure(view.covers.every(isListed), 'a summary lists only what waits', () => post);
        if (view.kind === 'merge-refused' && !view.isOver && !view.isUndo) {
          ensure(
            inbox.some(({ kind }) => kind === 'refused'),
            'a notice ends with its cause',
            () => post,
          );
        }
      }
      for (const task of Object.values(tasks)) {
        if (!isStuck(task) && task.state.kind !== 'asking') continue;
        const isMentioned = inbox.some(
          ({ team, tasks: numbers }) => team.id === task.team && numbers.includes(task.number),
        );
        ensure(isMentioned, 'all that waits is in the inbox', () => task);
      }
      for (const team of Object.values(teams)) {
        ensure(
          !team.paused || inbox.some((entry) => entry.team.id === team.id),
          'all that waits is in the inbox',
          () => team,
        );
      }
    },
  };
}
