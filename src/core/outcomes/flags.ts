import { z } from 'zod';

/** Something in a change that deserves a look. A change has at most one of each kind, in this order. */
export const flag = z.object({
  kind: z.enum([
    'drops-uncommitted',
    'needs-own-tests',
    'tests-deleted',
    'tests-skipped',
    'tests-weakened',
    'check-changed',
    'dependencies',
    'runs-on-machine',
  ]),
  /** The first few paths, or package names for `dependencies`. */
  items: z.array(z.string()),
  count: z.number(),
});
export type Flag = z.infer<typeof flag>;

const MOST_ITEMS = 10;

/** The flag for these items, or none if there are none. */
export function flagsFor(kind: Flag['kind'], found: Iterable<string>): Flag[] {
  const items = [...new Set(found)];
  return items.length > 0 ? [{ kind, items: items.slice(0, MOST_ITEMS), count: items.length }] : [];
}
