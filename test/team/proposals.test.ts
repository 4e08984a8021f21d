import { expect, test } from 'vitest';
import type { Proposal } from '../../src/team/records/decision.ts';
import type { StoredFile } from '../../src/team/records/values.ts';
import { Office, OWNER, only, refusal } from './office.ts';

const SKETCH: StoredFile = { name: 'sketch.png', path: '/uploads/1/sketch.png', bytes: 1 };

/** The user writes to the lead, with a file, and the lead answers with these proposals. */
async function propose(office: Office, ...proposals: Proposal[]): Promise<void> {
  await office.submit({ type: 'say', ...office.command, text: 'See to it', files: [SKETCH] });
  const talk = only(Object.keys(office.state.talks));
  await office.submit({ type: 'lead-replied', talk, text: 'Shall I?', notes: [], proposals });
}

test("Confirm passes the lead's words and the user's file to the member", async () => {
  const office = await Office.open();
  const number = await office.begin();
  await propose(office, { do: 'say', task: number, text: 'Use cookies' });
  expect(office.task(number).inbox).toEqual([]);

  await office.tap('confirm');
  expect(only(office.task(number).inbox).body).toEqual({ kind: 'user', text: 'Use cookies', files: [SKETCH] });
});

test('Confirm cancels the task that was named, and retries it', async () => {
  const office = await Office.open();
  const [other, named] = [await office.begin(), await office.begin()];
  await propose(office, { do: 'cancel', task: named });
  expect(office.task(named).state).toBe('working');
  await office.tap('confirm');
  expect(office.task(named).state).toBe('cancelled');
  expect(office.task(other).state).toBe('working');

  await propose(office, { do: 'retry', task: named });
  expect(office.task(named).state).toBe('cancelled');
  await office.tap('confirm');
  expect(office.task(named).state).toMatch(/^(queued|preparing|working)$/);
});

test('Confirm pauses the team, and resumes it', async () => {
  const office = await Office.open();
  await propose(office, { do: 'pause' });
  expect(office.team.paused).toBeUndefined();
  await office.tap('confirm');
  await office.assign();
  await propose(office, { do: 'resume' });
  expect(office.task(1).state).toBe('queued');

  await office.tap('confirm');
  expect(office.task(1).state).toBe('preparing');
});

test('Confirm has a goal planned, which starts no task yet', async () => {
  const office = await Office.open();
  await propose(office, { do: 'plan', text: 'Add a cart' });
  expect(office.state.plans).toEqual({});

  await office.tap('confirm');
  expect(only(Object.values(office.state.plans))).toMatchObject({
    goal: 'Add a cart',
    files: [SKETCH],
    askedBy: OWNER,
  });
  expect(office.team.taskCount).toBe(0);
});

test('if one of several proposals has been overtaken, Confirm carries out none', async () => {
  const office = await Office.open();
  const number = await office.begin();
  await propose(office, { do: 'pause' }, { do: 'cancel', task: number });
  await office.finish(number);

  await expect(office.tap('confirm')).rejects.toMatchObject(refusal({ code: 'wrong-state' }));
  expect(office.team.paused).toBeUndefined();
  expect(office.decision.subject.kind).toBe('proposal');
});
