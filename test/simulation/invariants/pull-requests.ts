import { isOpposed } from '../../../src/core/reviews/record.ts';
import type { World } from '../world.ts';
import { Counter, ensure, type Invariant } from './invariant.ts';

/** Nothing is pushed but what was tapped or is a clean fix, and GitHub merges only the head that was on the card. */
export function pullRequests({ store }: World): Invariant {
  const tapped = new Set<string>();
  const heads = new Set<string>();
  const fixes = new Counter();

  return {
    committed(edits, cause) {
      if (cause?.type === 'open-pr') tapped.add(cause.outcome);
      for (const { table, id, before, after } of edits) {
        if (table === 'decisions' && cause?.type === 'decide' && cause.decision === id && cause.choice === 'merge-pr')
          heads.add(before?.topic.head);
        if (table === 'pullRequests' && after?.fixing && !before?.fixing) fixes.add(after.place.url);
        if (table !== 'outcomes' || after?.pullRequest?.status !== 'opening' || before?.pullRequest) continue;
        const isCleanFix = !isOpposed(after) && fixes.take(after.work?.onto?.url ?? '');
        ensure(tapped.has(id) || isCleanFix, 'only a tap or a clean fix pushes', () => after);
      }
    },
    jobStarted(job) {
      if (job.kind === 'merge-pr') ensure(heads.has(job.head), 'Merge PR approves one head', () => job);
    },
    drained() {
      const hanging = store
        .all('outcomes')
        .filter(
          ({ pullRequest: shown }) => shown?.status === 'followed' && !['merged', 'closed', 'left'].includes(shown.now),
        );
      ensure(hanging.length === 0, 'every card ends up current', () => hanging);
    },
  };
}
