import type { Change, State } from '../../../src/core/state.ts';

export const BATCH_SIZE = 20;

/** Sets the same records to the batch's number. It spans many pages, so that a kill can fall inside it. */
export function batch(number: number): Change[] {
  const by = { id: '1', name: String(number).repeat(2000) };
  return Array.from({ length: BATCH_SIZE }, (_, index) => {
    const id = `k${index}`;
    return { table: 'talks', id, row: { id, team: 't', text: String(number), files: [], by } };
  });
}

/** The number of the batch that each record came from. */
export function batchesIn({ talks }: State): number[] {
  return Object.values(talks).map(({ text }) => Number(text));
}

export function whole(number: number): number[] {
  return Array(BATCH_SIZE).fill(number);
}
