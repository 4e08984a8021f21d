import { describe, expect, test } from 'vitest';
import { reviewSituation } from '../../src/agents/reviewer/prompts.ts';
import { inboxOf } from '../../src/core/inbox/entries.ts';
import { mergeOffered } from '../../src/core/outcomes/record.ts';
import { reviewEvent } from '../../src/core/reviews/jobs.ts';
import { desiredJobs, failureOf } from '../../src/core/subjects.ts';
import { cardOf } from '../../src/discord/cards/post.ts';
import { DESTINATION } from '../simulation/actors/user.ts';
import { changesAt } from '../simulation/actors/workspace.ts';
import { OWNER, only, TestTeam } from './test-team.ts';

const accept = { type: 'reviewed', verdict: 'accept', findings: [] } as const;
const changes = { type: 'reviewed', verdict: 'changes', findings: ['Off by one'] } as const;
const open = () => TestTeam.open({ check: 'npm test', reviewer: 'cleo' });
const outcomeOf = (web: TestTeam) => web.posts('outcome').at(-1).view.outcome;
const reviewJob = (web: TestTeam) => only(desiredJobs(web.state).filter(({ kind }) => kind === 'review'));

async function handIn(web: TestTeam, number: number, commit = `commit${number}`): Promise<void> {
  await web.report(number, 'done');
  await web.check(number, { commit });
}

test.for([
  ['felix, chris: reviewer', undefined, 'chris'],
  ['小王，小李：审查员', undefined, '小李'],
  ['felix, chris: Code Reviewer', undefined, 'chris'],
  ['felix, chris: reviewer', '', undefined],
  ['felix, chris', 'Felix', 'felix'],
  ['chris: reviewer', undefined, undefined],
])('a new team of %j, with the reviewer set to %j, is reviewed by %j', async ([members, reviewer, expected]) => {
  const web = await TestTeam.open();
  const receipt = await web.submit({
    type: 'create',
    by: OWNER,
    destination: DESTINATION,
    name: 'api',
    members,
    settings: { reviewer },
  });
  expect(web.state.teams[receipt.team].reviewer).toBe(expected);
});

test('a reviewer takes a task only by name, and its own work is not reviewed', async () => {
  const web = await open();
  for (const _ of [1, 2, 3]) await web.assign();
  expect(web.task(3)).toMatchObject({ state: { kind: 'queued' } });
  await web.finish(await web.begin({ member: 'cleo' }));
  expect(outcomeOf(web).review.verdict).toBe('own');
});

test('a team cannot be left with only its reviewer', async () => {
  const web = await open();
  await web.submit({ type: 'remove', ...web.command, member: 'ada' });
  await expect(web.submit({ type: 'remove', ...web.command, member: 'ben' })).rejects.toThrow('only-reviewer');
});

test('findings go back, a second look knows the first, and the one outcome says who accepted which commit', async () => {
  const web = await open();
  await handIn(web, await web.begin(), 'first');
  await web.tell(1, changes);
  expect(web.task(1).conversation.inbox).toMatchObject([{ body: { kind: 'findings', from: 'cleo' } }]);
  await handIn(web, 1, 'second');
  expect(reviewJob(web).request).toMatchObject({ changes: { commit: 'second' }, earlier: { commit: 'first' } });
  await web.tell(1, accept);
  await web.summarise();
  expect(only(web.posts('outcome')).view.outcome.review).toMatchObject({
    by: 'cleo',
    commit: 'second',
    verdict: 'accept',
  });
  expect(web.state.merges).toEqual({});
});

test('after two returns the dispute goes to the user, and takes Merge anyway, which still checks', async () => {
  const web = await open();
  await web.begin();
  await web.assign({ after: [1] });
  for (const commit of ['a', 'b', 'c']) {
    await handIn(web, 1, commit);
    await web.tell(1, changes);
  }
  await web.summarise();
  const { id: outcome } = outcomeOf(web);
  expect([only(inboxOf(web.state)).kind, web.task(2).state.kind]).toEqual(['disputed', 'queued']);
  expect(await web.submit({ type: 'merge', by: OWNER, outcome })).toEqual({ kind: 'check-fails' });
  await web.submit({ type: 'merge-anyway', by: OWNER, outcome });
  expect(only(Object.values(web.state.merges)).checks).toBe('if-combined');
});

test('a review whose job fails is no acceptance', async () => {
  const web = await open();
  await handIn(web, await web.begin());
  await web.submit(failureOf(reviewJob(web), 'The model is unreachable.'));
  await web.summarise();
  expect(outcomeOf(web).review).toMatchObject({ verdict: 'failed', findings: ['The model is unreachable.'] });

  await web.submit({ type: 'review-again', by: OWNER, outcome: outcomeOf(web).id });
  expect(reviewJob(web).request).toMatchObject({ asked: ['Fix it'], isPlan: false });
  await web.submit(reviewEvent(reviewJob(web), { verdict: 'changes', findings: ['Off by one'] }));
  expect(mergeOffered(outcomeOf(web))).toBe('merge-anyway');
});

test.for([
  ['model', { cause: 'credit' }],
  ['model-limit', { cause: 'limit', family: 'opus' }],
] as const)('reviews wait on one %s decision, and are not skipped', async ([kind, trouble]) => {
  const web = await open();
  for (const _ of [1, 2]) await handIn(web, await web.begin());
  for (const number of [1, 2]) await web.tell(number, { type: 'model-failed', detail: 'no', ...trouble });
  expect([web.decision.topic.kind, web.task(1).state.kind, web.state.outcomes]).toEqual([kind, 'queued', {}]);
  await web.tap('retry');
  await web.check(1);
  await web.tell(1, accept);
  expect([web.task(1).state.kind, web.task(2).state.kind, web.state.decisions]).toEqual(['done', 'checking', {}]);
});

test.for([
  ['fails its check', { fails: true }],
  ['changes nothing', { changes: changesAt('base', 0) }],
] as const)('work that %s is not sent to the reviewer', async ([, finding]) => {
  const web = await open();
  await web.report(await web.begin(), 'done');
  await web.check(1, finding);
  expect(web.task(1).state.kind).not.toBe('reviewing');
});

describe('a plan', () => {
  async function finished(isDisputed = false): Promise<TestTeam> {
    const web = await open();
    await web.submit({ type: 'plan', ...web.command, text: 'The “whole” goal', files: [] });
    const about = () => only(Object.values(web.state.plans).map(({ id, attempt }) => ({ plan: id, attempt })));
    await web.submit({ type: 'plan-cloned', ...about(), branch: 'team/web/plan' });
    await web.submit({ type: 'planned', ...about(), tasks: [{ key: 'a', title: 'A', brief: 'Do a' }] });
    await web.tap('start');
    await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
    await handIn(web, 1);
    await web.tell(1, isDisputed ? changes : accept);
    while (web.task(1).state.kind === 'working') {
      await handIn(web, 1);
      await web.tell(1, changes);
    }
    if (isDisputed) {
      await web.summarise();
      await web.submit({ type: 'merge-anyway', by: OWNER, outcome: outcomeOf(web).id });
    }
    await web.land('commit1');
    return web;
  }

  test('carries an objection that the user overruled to its own review and its card', async () => {
    const web = await finished(true);
    const job = reviewJob(web);
    expect(reviewSituation({ ...job, material: { patch: '' } }, {})).toContain('Off by one');
    await web.submit(reviewEvent(job, { verdict: 'accept', findings: [] }));
    await web.summarise();
    expect(JSON.stringify(cardOf(web.posts('outcome').at(-1)))).toMatch(
      /You took #1 over cleo's objection.*Off by one/,
    );
  });

  test('is reviewed once as a whole, against its goal, before its card', async () => {
    const web = await finished();
    const job = reviewJob(web);
    expect([job.request.asked, web.task(1).goal]).toEqual([['The “whole” goal'], 'The “whole” goal']);
    expect(desiredJobs(web.state).map(({ kind }) => kind)).not.toContain('summarise');
    await web.submit(reviewEvent(job, { verdict: 'changes', findings: ['The goal is not met'] }));
    await web.summarise();
    expect(mergeOffered(outcomeOf(web))).toBe('merge-anyway');
  });
});
