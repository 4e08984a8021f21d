import type { Message } from '../../../src/core/runs/record.ts';
import type { Task } from '../../../src/core/tasks/record.ts';
import type { Edit } from '../memory-store.ts';
import type { World } from '../world.ts';
import { ensure, type Invariant } from './invariant.ts';

/** What `World.unique` makes. A tapped option or a bare attachment is not traced. */
const TRACEABLE = /^[a-z]+\d+$/;

/** Whatever the user writes, as a task, a goal, a message or an answer, is stored in one place and reaches its reader. */
export function words(world: World): Invariant {
  const homes = new Map<string, string>();
  const shared = new Set<string>();
  const isClosing = (team: string): boolean => !!world.store.peek('teams', team)?.closing;

  function inspectTask(before: Task | undefined, after: Task | undefined, isByUser: boolean): void {
    ensure(after, 'no task is lost', () => before);
    const isJustCancelled = after.state.kind === 'cancelled' && before?.state.kind !== 'cancelled';
    // A fix is of no use to a pull request that has been merged or closed.
    const isNeedless = before?.git.onto && !after.git.onto;
    ensure(
      !isJustCancelled || isByUser || isNeedless || isClosing(after.team),
      'only the user cancels a task',
      () => after,
    );
    const isUnread = ({ body }: Message): boolean => body.kind === 'user';
    ensure(
      after.state.kind !== 'done' || !after.conversation.inbox.some(isUnread),
      'no task ends with a message unread',
      () => after,
    );

    for (const message of before?.conversation.inbox ?? []) {
      // A denial lapses with the action that it was about.
      if (!textOf(message) || message.body.kind === 'denied' || world.read.has(message.id)) continue;
      ensure(
        after.conversation.inbox.some(({ id }) => id === message.id),
        'no message is lost',
        () => message,
      );
    }
  }

  return {
    committed(edits, cause) {
      for (const edit of edits) {
        for (const [text, home] of textsIn(edit)) {
          if (!text || !TRACEABLE.test(text)) continue;
          // A reply to a decision that several tasks share goes to each.
          if (cause?.type === 'decide' && cause.text === text && edit.table === 'tasks') shared.add(text);
          ensure(shared.has(text) || (homes.get(text) ?? home) === home, 'nothing is applied twice', () => text);
          homes.set(text, home);
        }
        if (edit.table === 'tasks') inspectTask(edit.before, edit.after, !!cause);
        if (edit.table === 'talks' && edit.before && !edit.after) {
          ensure(world.read.has(edit.id) || isClosing(edit.before.team), 'no message is lost', () => edit.before);
        }
      }
    },
    told(event, answer, wasStored) {
      const isAccepted = wasStored || (answer && !(answer instanceof Error));
      if (!isAccepted || !('by' in event && 'text' in event && event.text)) return;
      ensure(homes.has(event.text), 'what is accepted is stored', () => event);
    },
  };
}

function textsIn({ table, id, after }: Edit): [text: string | undefined, home: string][] {
  if (!after) return [];
  if (table === 'talks') return [[after.text, id]];
  if (table === 'plans') return [after.goal, ...after.feedback].map((text) => [text, id]);
  if (table === 'schedules') return [after.text, ...after.when].map((text) => [text, id]);
  if (table !== 'tasks') return [];
  return [
    // Every run of a schedule has its words.
    [after.brief.startsWith('routine') ? undefined : after.brief, id],
    ...after.conversation.inbox.map((message): [string | undefined, string] => [textOf(message), message.id]),
  ];
}

function textOf({ body }: Message): string | undefined {
  if (body.kind === 'user' || (body.kind === 'answer' && !body.byLead)) return body.text;
  return body.kind === 'denied' || body.kind === 'plan-declined' ? body.note : undefined;
}
