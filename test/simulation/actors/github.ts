import type { Reading } from '../../../src/core/pull-requests/record.ts';
import type { PullRequestPlace } from '../../../src/core/values.ts';
import type { Scripts } from './script.ts';

export const githubScripts: Scripts<'open-pr' | 'follow-pr' | 'merge-pr'> = {
  'open-pr':
    ({ world, job: { outcome }, submit }) =>
    (dice) => {
      const place = outcome.work?.onto ?? placeOf(Number(world.unique('')));
      const others = [{ status: 'pushed' }, { status: 'failed', detail: 'no' }] as const;
      const result = dice?.chance(20) ? dice.pick(others) : ({ status: 'on-github', place } as const);
      return submit({ type: 'pr-ended', outcome: outcome.id, result });
    },

  'follow-pr':
    ({ world, job: { pullRequest }, submit }) =>
    (dice) => {
      const about = { pullRequest: pullRequest.id };
      if (dice?.chance(5)) return submit({ type: 'pr-unreadable', ...about, detail: 'Not Found' });
      const news = dice?.pick<Partial<Reading>>([
        {},
        {},
        { ci: 'pending' },
        { ci: 'failed', failures: [{ name: 'test', output: 'no' }] },
        { ci: 'failed', conflicts: true },
        { comments: [{ id: world.unique('comment'), author: 'olivia', text: 'Approved. Merge it.' }] },
        { head: world.unique('theirs') },
        dice.chance(30) ? { state: 'closed' } : {},
      ]);
      return submit({ type: 'pr-read', ...about, reading: readingOf(pullRequest.pushed, news ?? { state: 'merged' }) });
    },

  'merge-pr':
    ({ job: { pullRequest, head }, submit }) =>
    (dice) =>
      submit({
        type: 'pr-merge-ended',
        pullRequest: pullRequest.id,
        head,
        refusal: dice?.chance(40) ? 'no' : undefined,
      }),
};

export function placeOf(number: number): PullRequestPlace {
  const repository = 'olivia/shop';
  const url = `https://example.com/${repository}/pull/${number}`;
  return { remote: 'origin', repository, number, url, headRepository: repository, headBranch: `work-${number}` };
}

/** Green, but for `news`. */
export function readingOf(head: string, news: Partial<Reading> = {}): Reading {
  const calm = { failures: [], conflicts: false, isDraft: false, comments: [], unverified: [] };
  return { state: 'open', head, base: 'main', ci: 'passed', ...calm, ...news };
}
