import { z } from 'zod';
import { recordId } from './record-id.ts';

const number = z
  .string()
  .regex(/^\d{1,7}$/)
  .transform(Number);
/** 1 for only what changed since the last card. */
const isLatest = z.enum(['0', '1']).transform(Number);

/** After the outcome's id and the scope: a file's place in the order of reading, then a page of that file. */
export const diffTap = z.union([
  z.tuple([z.literal('diff-page'), recordId, isLatest, number, number]),
  z.tuple([z.literal('diff-menu'), recordId, isLatest]),
  z.tuple([z.literal('diff-reply'), recordId, isLatest, number]),
]);
export type DiffTap = z.infer<typeof diffTap>;

export function readPickedFile(value: unknown): number {
  return number.safeParse(value).data ?? 0;
}
