import { expect, test } from 'vitest';
import { inboxOf } from '../../src/core/inbox/entries.ts';
import type { Reading } from '../../src/core/pull-requests/record.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { placeOf, readingOf } from '../simulation/actors/github.ts';
import { changesAt } from '../simulation/actors/workspace.ts';
import { OWNER, only, TestTeam } from './test-team.ts';

const RED: Partial<Reading> = { ci: 'failed', failures: [{ name: 'test', output: 'expected 2' }] };
const COMMENT = { id: 'c1', author: 'olivia', text: 'Rename it' };

const followed = (web: TestTeam) => only(Object.values(web.state.pullRequests));
const jobs = (web: TestTeam, kind: string) => desiredJobs(web.state).filter((job) => job.kind === kind);
const notifications = (web: TestTeam) => web.store.all('posts').filter(({ notifies }) => notifies).length;

function read(web: TestTeam, news: Partial<Reading> = {}) {
  const { id, pushed } = followed(web);
  return web.submit({ type: 'pr-read', pullRequest: id, reading: readingOf(pushed, news) });
}

function push(web: TestTeam) {
  const { outcome } = only(jobs(web, 'open-pr'));
  return web.submit({ type: 'pr-ended', outcome: outcome.id, result: { status: 'on-github', place: placeOf(7) } });
}

async function opened(): Promise<TestTeam> {
  const web = await TestTeam.open({ check: 'npm test' });
  await web.finish(await web.begin());
  await web.submit({ type: 'open-pr', by: OWNER, outcome: only(Object.keys(web.state.outcomes)) });
  await push(web);
  return web;
}

async function mend(web: TestTeam, commit: string, found = {}): Promise<void> {
  await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
  await web.tell(1, { type: 'delivered', messages: web.task(1).conversation.inbox.map(({ id }) => id) });
  await web.report(1, 'done');
  await web.check(1, { commit, ...found });
}

test('a red pull request is mended with no tap, and the user hears of it once, when it is green', async () => {
  const web = await opened();
  const before = notifications(web);
  await read(web, { ci: 'pending' });
  expect(inboxOf(web.state)).toEqual([]);
  await read(web, RED);
  expect(web.task(1).conversation.inbox.at(-1).body).toMatchObject({ kind: 'pull-request', failures: RED.failures });
  await mend(web, 'fix');
  await push(web);
  await read(web);
  await read(web);
  expect(web.decision.topic).toMatchObject({ kind: 'pr-green', head: 'fix' });
  expect(notifications(web) - before).toBe(1);
});

test.for([
  ['ci', () => RED],
  ['conflict', () => ({ conflicts: true })],
  ['review', (round: number) => ({ comments: [{ ...COMMENT, id: `c${round}` }] })],
] as const)('%s is mended twice at most, until the user says to try again', async ([cause, news]) => {
  const web = await opened();
  for (const round of [1, 2]) {
    await read(web, news(round));
    await mend(web, `fix${round}`);
    await push(web);
  }
  await read(web, news(3));
  expect([web.decision.topic.kind, web.decision.topic.cause, web.task(1).state.kind]).toEqual([
    'pr-stuck',
    cause,
    'done',
  ]);
  await web.tap('retry');
  expect(web.task(1).state.kind).toBe('preparing');
});

test('a comment that has been dealt with starts no second fix', async () => {
  const web = await opened();
  await read(web, { comments: [COMMENT] });
  await mend(web, 'fix');
  await push(web);
  await read(web, { comments: [COMMENT] });
  expect(web.decision.topic.kind).toBe('pr-green');
});

test.for([
  ['raises a flag', { flags: [{ kind: 'tests-deleted', items: ['a.test.ts'], count: 1 }] }],
  ['is asked for in the user’s own words', {}],
])('a fix that %s waits for a tap', async ([, found]) => {
  const web = await opened();
  await read(web, RED);
  if (!found.flags) await web.write(1, 'And rename it');
  await mend(web, 'fix', found);
  await web.summarise();
  expect([jobs(web, 'open-pr'), inboxOf(web.state).map(({ kind }) => kind)]).toEqual([[], ['result']]);
});

test('a fix that changes nothing is put to the user with the member’s words', async () => {
  const web = await opened();
  await read(web, RED);
  await mend(web, 'commit1', { changes: changesAt('commit1', 0) });
  expect(web.decision.topic).toMatchObject({ kind: 'pr-stuck', cause: 'ci', report: 'A report' });
});

test('a new head takes Merge PR away from the old one', async () => {
  const web = await opened();
  await read(web);
  const { id } = web.decision;
  await read(web, { head: 'theirs' });
  await expect(web.submit({ type: 'decide', by: OWNER, decision: id, choice: 'merge-pr' })).rejects.toThrow();
  await web.tap('merge-pr');
  expect(only(jobs(web, 'merge-pr')).head).toBe('theirs');
});

test.for(['merged', 'closed'] as const)('%s on the web, it leaves the inbox, and its card says so', async (state) => {
  const web = await opened();
  await read(web);
  await read(web, { state });
  expect([inboxOf(web.state), web.state.pullRequests]).toEqual([[], {}]);
  expect(only(web.posts('outcome')).view.outcome.pullRequest.now).toBe(state);
});
