import { describe, expect, test } from 'vitest';
import { inboxOf } from '../../src/core/inbox/entries.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { HOUR } from '../scenarios/stage.ts';
import { changesAt } from '../simulation/actors/workspace.ts';
import { OWNER, only, TestTeam } from './test-team.ts';

const outcomeOf = (web: TestTeam, number: number) =>
  web.posts('outcome').findLast(({ view }) => view.task?.number === number).view.outcome;

async function merge(web: TestTeam, number: number, ending = { type: 'landed' }): Promise<void> {
  await web.submit({ type: 'merge', by: OWNER, outcome: outcomeOf(web, number).id });
  await web.land(`commit${number}`, ending);
}

describe('where #2 includes #1', () => {
  async function stacked(): Promise<TestTeam> {
    const web = await TestTeam.open();
    await web.finish(await web.begin());
    await web.finish(await web.begin({ after: [1] }));
    return web;
  }

  test('merging #2 takes #1 out of the inbox', async () => {
    const web = await stacked();
    await merge(web, 2);
    const { outcome } = only(desiredJobs(web.state).filter(({ kind }) => kind === 'measure-outcome'));
    await web.submit({ type: 'outcome-measured', outcome: outcome.id });
    expect([outcomeOf(web, 1).withdrawn, inboxOf(web.state)]).toEqual(['in-base', []]);
  });

  test('merging #1 leaves #2 with only its own work', async () => {
    const web = await stacked();
    await merge(web, 1);
    const rest = { changes: { ...changesAt('commit2', 7), start: 'commit1' }, flags: [] };
    await web.submit({ type: 'outcome-measured', outcome: outcomeOf(web, 2).id, rest });
    expect(outcomeOf(web, 2).work).toMatchObject({ tasks: [2], files: 7, start: 'commit1' });
  });
});

test('the notice of a refused merge ends when its result is discarded', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await merge(web, 1, { type: 'merge-refused', obstacle: { kind: 'uncommitted', files: ['a.ts'] } });
  expect(only(inboxOf(web.state)).kind).toBe('refused');
  await web.submit({ type: 'discard', by: OWNER, outcome: outcomeOf(web, 1).id });
  expect([only(web.posts('merge-refused')).view.isOver, inboxOf(web.state)]).toEqual([true, []]);
});

test('the inbox has what stops a team first, then what stops a task, then results and pauses', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await web.report(await web.begin(), 'blocked');
  await web.tell(await web.begin(), { type: 'model-failed', cause: 'credit', detail: '402' });
  await web.submit({ type: 'pause', ...web.command });
  expect(inboxOf(web.state).map(({ kind }) => kind)).toEqual(['model', 'blocked', 'result', 'paused']);
});

test('in a paused team, whatever gives work says that it waits', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await web.report(await web.begin(), 'blocked');
  await web.tell(await web.begin(), { type: 'permission-needed', action: { kind: 'host', host: 'example.com' } });
  await web.submit({ type: 'pause', ...web.command });
  const receipts = [
    await web.write(1, 'One more thing'),
    await web.submit({ type: 'retry', by: OWNER, task: web.task(2).id }),
    await web.tap('approve'),
    await web.submit({ type: 'plan', ...web.command, text: 'A goal', files: [] }),
  ];
  expect(receipts).toMatchObject(Array(4).fill({ delay: 'paused' }));
});

test('a message from the user ends an approval that has not been used', async () => {
  const web = await TestTeam.open();
  const action = { kind: 'tool', tool: 'mcp__mail__send', input: '{}' } as const;
  await web.tell(await web.begin(), { type: 'permission-needed', action });
  await web.tap('approve');
  expect(await web.write(1, 'Do not')).toMatchObject({ lapsed: true });
  expect(await web.tell(1, { type: 'permission-needed', action })).toMatchObject({ kind: 'asking' });
});

test('an approved command that waits out a pause does not start after "do not"', async () => {
  const web = await TestTeam.open();
  const action = { kind: 'command', command: 'npm publish', sandboxed: false } as const;
  await web.tell(await web.begin(), { type: 'permission-needed', action });
  await web.submit({ type: 'pause', ...web.command });
  await web.tap('approve');
  await web.write(1, 'Do not');
  await web.submit({ type: 'resume', ...web.command });
  expect(desiredJobs(web.state).map(({ kind }) => kind)).not.toContain('execute');
});

test('a deleted team names its unmerged and its unfinished work, and its cards lose what needs it', async () => {
  const web = await TestTeam.open();
  for (const text of ['First', 'Second']) await web.finish(await web.begin({ text }));
  await web.submit({ type: 'pause', ...web.command });
  await web.assign({ text: 'Queued' });
  await web.submit({ type: 'delete', ...web.command, force: true });
  await web.submit({ type: 'team-closed', team: web.teamId, branches: ['team/web/1', 'team/web/2'] });
  expect(only(web.posts('closed')).view).toMatchObject({
    unmerged: [{ title: 'First' }, { title: 'Second' }],
    unfinished: [{ number: 3, title: 'Queued' }],
  });
  for (const _ of [1, 2, 3]) await web.showPosts();
  expect(web.posts('outcome').map(({ isTeamGone }) => isTeamGone)).toEqual([true, true]);
});

describe('a member in a wait', () => {
  const wait = {
    type: 'wait-started',
    command: 'test -f x',
    sandboxed: true,
    timing: { everyMs: 1000, timeoutMs: HOUR },
  } as const;

  test("is woken by a teammate's message", async () => {
    const web = await TestTeam.open();
    await web.tell(await web.begin(), wait);
    await web.tell(await web.begin(), { type: 'sent', to: 'ada', text: 'It is ready' });
    expect(web.task(1).state.kind).toBe('working');
  });

  test('that began while a host was being decided goes on waiting afterwards', async () => {
    const web = await TestTeam.open();
    await web.tell(await web.begin(), { type: 'permission-needed', action: { kind: 'host', host: 'example.com' } });
    await web.tell(1, wait);
    await web.tap('approve');
    expect(web.task(1).state.kind).toBe('polling');
  });
});

test("a removed member's unread mail follows its task", async () => {
  const web = await TestTeam.open();
  await web.report(await web.begin(), 'blocked');
  await web.tell(await web.begin({ member: 'ben' }), { type: 'sent', to: 'ada', text: 'Use the new API' });
  await web.submit({ type: 'remove', ...web.command, member: 'ada' });
  expect(web.task(1).conversation.inbox).toMatchObject([{ body: { text: 'Use the new API' } }]);
});

test('an undo that conflicts says so and can be tried again, and one that lands is the last', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await merge(web, 1);
  const undo = () => web.submit({ type: 'undo', by: OWNER, outcome: outcomeOf(web, 1).id });
  await undo();
  await web.submit({ type: 'merge-conflicted', ...web.merge, files: ['a.ts'] });
  expect([only(web.posts('merge-refused')).notifies, web.task(1).state.kind]).toEqual([true, 'done']);

  await undo();
  await web.land('revert');
  expect([outcomeOf(web, 1).undo.status, only(web.posts('merge-refused')).view.isOver]).toEqual(['undone', true]);
  await expect(undo()).rejects.toThrow('stale-button');
});
