import { USER_BRANCHES } from '../actors/user.ts';
import type { World } from '../world.ts';
import { Counter, ensure, type Invariant } from './invariant.ts';

/** The user's branches move only on a tap, only to what was tapped, and one merge at a time. */
export function merging(world: World): Invariant {
  const taps = new Counter();
  const accepted = new Set<string | undefined>();
  const begun = new Set<string>();

  return {
    committed(_edits, cause) {
      const undone = cause?.type === 'undo' ? world.store.peek('outcomes', cause.outcome) : undefined;
      if (undone?.merge?.status === 'merged') taps.add(`${undone.merge.landed?.after} into ${undone.work?.base}`);
      if (cause?.type !== 'merge' && cause?.type !== 'merge-anyway') return;
      const work = world.discord.cards('outcome').find(({ post }) => post === cause.outcome)?.view.outcome.work;
      taps.add(`${work?.commit} into ${work?.base}`);
      if (cause.type === 'merge-anyway') accepted.add(work?.commit);
    },
    jobStarted(job) {
      if (job.kind !== 'land' || !job.team.project || !USER_BRANCHES.includes(job.merge.into)) return;
      const { id, commit, into, candidate } = job.merge;
      ensure(
        begun.has(id) || taps.take(`${commit} into ${into}`),
        "the user's base moves only on a tap",
        () => job.merge,
      );
      ensure(
        [commit, `${commit}+tip`].includes(candidate?.changes.commit ?? ''),
        'what lands is what was combined',
        () => job.merge,
      );
      const verdict = candidate?.verdict;
      ensure(
        !verdict || verdict.commit === candidate?.changes.commit,
        'a verdict is about what lands',
        () => job.merge,
      );
      const review = world.store.peek('outcomes', job.merge.outcome ?? '')?.review;
      const isFailing =
        verdict?.failure || job.merge.checks === 'never' || (!job.merge.reverts && review?.verdict === 'changes');
      ensure(!isFailing || accepted.has(commit), 'failing work lands only by Merge anyway', () => job.merge);
      begun.add(id);
    },
    settled() {
      const { merges, teams } = world.state;
      const targets = Object.values(merges)
        .filter(({ stage }) => stage !== 'queued')
        .map(({ team, into }) => `${teams[team]?.project?.path ?? team} ${into}`);
      ensure(new Set(targets).size === targets.length, 'merges go one at a time', () => merges);
    },
    drained() {
      const hanging = world.store
        .all('outcomes')
        .filter(({ merge, undo }) => merge?.status === 'merging' || undo?.status === 'undoing');
      ensure(hanging.length === 0, 'nothing is stuck', () => hanging);
    },
  };
}
