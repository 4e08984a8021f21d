import type { Changes, CheckFailure, Verdict } from '../values.ts';
import type { MergeObstacle } from './record.ts';

/** What a merge's jobs have to say. The event is dropped unless `attempt` is the merge's current one. */
export type MergeEvent = { merge: string; attempt: number } & (
  | { type: 'combined'; verdict: Verdict; changes: Changes }
  | { type: 'merge-conflicted' }
  | ({ type: 'merge-check-failed' } & CheckFailure)
  /** A check is due, and cannot be sandboxed. */
  | { type: 'merge-needs-consent' }
  | { type: 'landed' }
  /** The branch moved while the candidate was being checked. */
  | { type: 'tip-moved' }
  | { type: 'merge-refused'; obstacle: MergeObstacle }
);
