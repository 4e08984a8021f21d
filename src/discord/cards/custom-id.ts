import { type APIMessage, ComponentType } from 'discord.js';
import { z } from 'zod';
import { choice } from '../../core/decisions/record.ts';
import { refuse } from '../../core/errors.ts';
import { diffTap } from './diff-taps.ts';
import { recordId as id } from './record-id.ts';

const index = z
  .string()
  .regex(/^\d{1,5}$/)
  .transform(Number);

/** What a button, menu or form asks for: a verb, then a record's id. `inbound/taps.ts` says what each verb does. */
const tap = z.union([
  z.tuple([z.literal('decide'), id, choice]),
  z.tuple([z.literal('option'), id, index]),
  z.tuple([
    z.enum([
      'reply',
      'cancel',
      'retry',
      'details',
      'merge',
      'merge-anyway',
      'open-pr',
      'diff',
      'files',
      'discard',
      'restore',
      'review-again',
      'undo',
      'resume',
      'retry-model',
    ]),
    id,
  ]),
  z.tuple([z.enum(['settings', 'forget', 'inbox', 'inbox-item']), id, index]),
  diffTap,
]);
export type Tap = z.infer<typeof tap>;

export function writeCustomId(wanted: Tap): string {
  return wanted.join(':');
}

export function readCustomId(customId: string): Tap | undefined {
  return tap.safeParse(customId.replace(/(@\d+)?(\/\d+)?$/, '').split(':')).data;
}

/** In the inbox a card's buttons also hold its place, so that the list can move on after a tap. */
export function withPlace(customId: string, place: number): string {
  return `${customId}@${place}`;
}

export function readPlace(customId: string): number | undefined {
  return index.safeParse(/@(\d+)/.exec(customId)?.[1]).data;
}

export function postIdInButtons({ components: [row] = [] }: APIMessage): string | undefined {
  const button = row?.type === ComponentType.ActionRow ? row.components[0] : undefined;
  return button && 'custom_id' in button ? readCustomId(button.custom_id)?.[1] : undefined;
}

export function readRecordId(value: unknown): string {
  return id.safeParse(value).data ?? refuse({ code: 'stale-button' });
}
