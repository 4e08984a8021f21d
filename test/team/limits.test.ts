import { expect, test } from 'vitest';
import { LIMITS, type LimitName, MINUTE } from '../../src/team/limits.ts';
import type { Action } from '../../src/team/records/values.ts';
import { Office, OWNER, only, refusal, VENUE } from './office.ts';

/** Tries something of the given size, or for the given time, with task 1 under way. */
type Attempt = (office: Office, amount: number) => Promise<unknown>;

const text = (length: number): string => 'x'.repeat(length);
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const toolCall = (input: string): Action => ({ kind: 'tool', tool: 'search', input });

const SIZES: Partial<Record<LimitName, Attempt>> = {
  nameLength: (office, length) => office.submit({ type: 'add', ...office.command, member: text(length) }),
  roleLength: (office, length) => office.submit({ type: 'add', ...office.command, member: 'zed', role: text(length) }),
  textLength: (office, length) => office.assign({ text: text(length) }),
  reportLength: (office, length) => office.report(1, 'done', text(length)),
  noteLength: (office, length) => office.tell(1, { type: 'questioned', question: 'Which?', options: [text(length)] }),
  questionOptions: (office, count) =>
    office.tell(1, { type: 'questioned', question: 'Which?', options: times(count, String) }),
  predecessors: (office, count) => office.assign({ after: times(count, () => 1) }),
  attachments: (office, count) => office.assign({ files: times(count, () => ({ name: 'a', path: '/a', bytes: 1 })) }),
  actionLength: (office, length) =>
    office.tell(1, { type: 'permission-needed', action: toolCall(text(length - JSON.stringify(toolCall('')).length)) }),
  waitMinutes: (office, minutes) =>
    office.tell(1, {
      type: 'wait-started',
      command: 'true',
      sandboxed: true,
      everyMs: MINUTE,
      timeoutMs: minutes * MINUTE,
    }),
};

/** Each with how many there are to begin with. */
const COUNTS: Partial<Record<LimitName, [number, Attempt]>> = {
  teams: [
    1,
    (office, nth) => office.submit({ type: 'create', by: OWNER, venue: VENUE, name: `t${nth}`, settings: {} }),
  ],
  members: [3, (office, nth) => office.submit({ type: 'add', ...office.command, member: `m${nth}` })],
  openTasks: [1, (office) => office.assign()],
  unreadMessages: [0, (office) => office.write(1, 'And another thing')],
  queuedTalks: [0, (office) => office.submit({ type: 'say', ...office.command, text: 'Hello?', files: [] })],
  proposedPlans: [0, (office) => office.submit({ type: 'plan', ...office.command, text: 'Grow', files: [] })],
  standingApprovals: [
    0,
    async (office, nth) => {
      await office.tell(1, { type: 'permission-needed', action: { kind: 'host', host: `${nth}.example.com` } });
      await office.tap('always');
    },
  ],
};

async function working(): Promise<Office> {
  const office = await Office.open({ check: 'make' });
  await office.begin();
  return office;
}

test.for(Object.entries(SIZES) as [LimitName, Attempt][])('%s is allowed up to its limit', async ([limit, attempt]) => {
  const office = await working();
  await expect(attempt(office, LIMITS[limit] + 1)).rejects.toMatchObject(refusal({ code: 'over-limit', limit }));
  await expect(attempt(office, LIMITS[limit])).resolves.not.toEqual({ kind: 'ignored' });
});

test.for(Object.entries(COUNTS) as [LimitName, [number, Attempt]][])(
  '%s stop at their limit',
  async ([limit, [start, add]]) => {
    const office = await working();
    for (let nth = start + 1; nth <= LIMITS[limit]; nth++) await add(office, nth);
    await expect(add(office, LIMITS[limit] + 1)).rejects.toMatchObject(refusal({ code: 'over-limit', limit }));
  },
);

test('the lead keeps notes up to the limit, and says which it kept', async () => {
  const office = await working();
  await office.submit({ type: 'say', ...office.command, text: 'Remember these', files: [] });
  const notes = times(LIMITS.notes + 1, String);
  await office.submit({
    type: 'lead-replied',
    talk: only(Object.keys(office.state.talks)),
    text: 'Yes',
    notes,
    proposals: [],
  });
  expect(office.team.notes).toHaveLength(LIMITS.notes);
  expect(only(office.posts('lead')).view.remembered).toEqual(notes.slice(0, -1));
});

test('a member that keeps messaging is told twice, and then stopped', async () => {
  const office = await working();
  const kinds: string[] = [];
  while (office.task(1).state === 'working')
    kinds.push((await office.tell(1, { type: 'sent', to: 'ben', text: 'Thanks' })).kind);
  expect(kinds).toEqual([...times(LIMITS.sendsPerTask, () => 'sent'), ...times(3, () => 'not-sent')]);
  expect(office.decision.subject).toMatchObject({ kind: 'blocked', cause: 'chatter' });
});

test('a failed check goes back to the member twice, and then to the user', async () => {
  const office = await working();
  const states: string[] = [];
  for (let round = 0; round <= LIMITS.checkRetries; round++) {
    await office.report(1, 'done');
    await office.tell(1, { type: 'check-failed', command: 'make', output: 'boom' });
    states.push(office.task(1).state);
  }
  expect(states).toEqual(['working', 'working', 'blocked']);
  expect(office.decision.subject).toEqual({ kind: 'blocked', cause: 'check', detail: 'boom' });
});

test('a crashed member is resumed three times, each after a longer wait', async () => {
  const office = await working();
  const waits: number[] = [];
  for (let crash = 0; crash < LIMITS.crashes; crash++) {
    await office.tell(1, { type: 'crashed', detail: 'killed' });
    waits.push(office.bot.clock.untilNextTimer());
    await office.wait(MINUTE);
    await office.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
  }
  await office.tell(1, { type: 'crashed', detail: 'killed' });
  expect(waits).toEqual([1000, 4000, 16_000]);
  expect(office.decision.subject).toMatchObject({ kind: 'blocked', cause: 'crashed' });
});

test('a member that stops without a report is reminded once, and then blocked with its last words', async () => {
  const office = await working();
  await office.tell(1, { type: 'stopped', lastWords: 'All done!' });
  const reminder = only(office.task(1).inbox);
  expect(reminder.body).toEqual({ kind: 'remind' });
  await office.tell(1, { type: 'delivered', messages: [reminder.id] });
  await office.tell(1, { type: 'stopped', lastWords: 'Really.' });
  expect(office.decision.subject).toEqual({ kind: 'blocked', cause: 'silent', detail: 'Really.' });
});
