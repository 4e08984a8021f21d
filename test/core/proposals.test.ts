import { expect, test } from 'vitest';
import type { Proposal } from '../../src/core/talks/record.ts';
import type { StoredFile } from '../../src/core/values.ts';
import { OWNER, only, TestTeam } from './test-team.ts';

const SKETCH: StoredFile = { name: 'sketch.png', path: '/uploads/1/sketch.png', bytes: 1 };

/** The user writes to the lead, with a file, and the lead answers with these proposals. */
async function propose(web: TestTeam, ...proposals: Proposal[]): Promise<void> {
  await web.submit({ type: 'say', ...web.command, text: 'See to it', files: [SKETCH] });
  const talk = only(Object.keys(web.state.talks));
  await web.submit({ type: 'lead-replied', talk, text: 'Shall I?', notes: [], proposals });
}

test("Confirm passes the lead's words and the user's file to the member", async () => {
  const web = await TestTeam.open();
  const number = await web.begin();
  await propose(web, { do: 'say', task: number, text: 'Use cookies' });
  expect(web.task(number).conversation.inbox).toEqual([]);

  await web.tap('confirm');
  expect(only(web.task(number).conversation.inbox).body).toEqual({
    kind: 'user',
    text: 'Use cookies',
    files: [SKETCH],
  });
});

test('Confirm cancels the task that was named, and retries it', async () => {
  const web = await TestTeam.open();
  const [other, named] = [await web.begin(), await web.begin()];
  await propose(web, { do: 'cancel', task: named });
  expect(web.task(named).state.kind).toBe('working');
  await web.tap('confirm');
  expect(web.task(named).state.kind).toBe('cancelled');
  expect(web.task(other).state.kind).toBe('working');

  await propose(web, { do: 'retry', task: named });
  expect(web.task(named).state.kind).toBe('cancelled');
  await web.tap('confirm');
  expect(web.task(named).state.kind).toMatch(/^(queued|preparing|working)$/);
});

test('Confirm pauses the team, and resumes it', async () => {
  const web = await TestTeam.open();
  await propose(web, { do: 'pause' });
  expect(web.team.paused).toBeUndefined();
  await web.tap('confirm');
  await web.assign();
  await propose(web, { do: 'resume' });
  expect(web.task(1).state.kind).toBe('queued');

  await web.tap('confirm');
  expect(web.task(1).state.kind).toBe('preparing');
});

test('Confirm has a goal planned, which starts no task yet', async () => {
  const web = await TestTeam.open();
  await propose(web, { do: 'plan', text: 'Add a cart' });
  expect(web.state.plans).toEqual({});

  await web.tap('confirm');
  expect(only(Object.values(web.state.plans))).toMatchObject({
    goal: 'Add a cart',
    files: [SKETCH],
    askedBy: OWNER,
  });
  expect(web.team.taskCount).toBe(0);
});

test('a proposal that has been overtaken leaves its card, and the card goes with the last of them', async () => {
  const web = await TestTeam.open();
  const number = await web.begin();
  await propose(web, { do: 'pause' }, { do: 'cancel', task: number }, { do: 'retry', task: 9 });
  await web.finish(number);
  expect(web.decision.topic).toMatchObject({ proposals: [{ do: 'pause' }] });

  await web.submit({ type: 'pause', ...web.command });
  expect(web.state.decisions).toEqual({});
});
