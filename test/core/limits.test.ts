import { expect, test } from 'vitest';
import { LIMITS, type LimitName, MINUTE } from '../../src/core/limits.ts';
import type { Action } from '../../src/core/values.ts';
import { DESTINATION, OWNER, only, refusal, TestTeam } from './test-team.ts';

/** Tries something of the given size, or for the given time, with task 1 under way. */
type Attempt = (web: TestTeam, amount: number) => Promise<unknown>;

const text = (length: number): string => 'x'.repeat(length);
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const toolCall = (input: string): Action => ({ kind: 'tool', tool: 'search', input });

const SIZES: Partial<Record<LimitName, Attempt>> = {
  nameLength: (web, length) => web.submit({ type: 'add', ...web.command, member: text(length) }),
  roleLength: (web, length) => web.submit({ type: 'add', ...web.command, member: 'zed', role: text(length) }),
  textLength: (web, length) => web.assign({ text: text(length) }),
  reportLength: (web, length) => web.report(1, 'done', text(length)),
  noteLength: (web, length) => web.tell(1, { type: 'questioned', question: 'Which?', options: [text(length)] }),
  questionOptions: (web, count) =>
    web.tell(1, { type: 'questioned', question: 'Which?', options: times(count, String) }),
  predecessors: (web, count) => web.assign({ after: times(count, () => 1) }),
  attachments: (web, count) => web.assign({ files: times(count, () => ({ name: 'a', path: '/a', bytes: 1 })) }),
  actionLength: (web, length) =>
    web.tell(1, { type: 'permission-needed', action: toolCall(text(length - JSON.stringify(toolCall('')).length)) }),
  waitMinutes: (web, minutes) =>
    web.tell(1, {
      type: 'wait-started',
      command: 'true',
      sandboxed: true,
      timing: { everyMs: MINUTE, timeoutMs: minutes * MINUTE },
    }),
};

/** Each with how many there are to begin with. */
const COUNTS: Partial<Record<LimitName, [number, Attempt]>> = {
  teams: [
    1,
    (web, nth) => web.submit({ type: 'create', by: OWNER, destination: DESTINATION, name: `t${nth}`, settings: {} }),
  ],
  members: [3, (web, nth) => web.submit({ type: 'add', ...web.command, member: `m${nth}` })],
  openTasks: [1, (web) => web.assign()],
  unreadMessages: [0, (web) => web.write(1, 'And another thing')],
  queuedTalks: [0, (web) => web.submit({ type: 'say', ...web.command, text: 'Hello?', files: [] })],
  proposedPlans: [0, (web) => web.submit({ type: 'plan', ...web.command, text: 'Grow', files: [] })],
  standingApprovals: [
    0,
    async (web, nth) => {
      await web.tell(1, { type: 'permission-needed', action: { kind: 'host', host: `${nth}.example.com` } });
      await web.tap('always');
    },
  ],
};

async function working(): Promise<TestTeam> {
  const web = await TestTeam.open({ check: 'make' });
  await web.begin();
  return web;
}

test.for(Object.entries(SIZES) as [LimitName, Attempt][])('%s is allowed up to its limit', async ([limit, attempt]) => {
  const web = await working();
  await expect(attempt(web, LIMITS[limit] + 1)).rejects.toMatchObject(refusal({ code: 'over-limit', limit }));
  await expect(attempt(web, LIMITS[limit])).resolves.not.toEqual({ kind: 'ignored' });
});

test.for(Object.entries(COUNTS) as [LimitName, [number, Attempt]][])(
  '%s stop at their limit',
  async ([limit, [start, add]]) => {
    const web = await working();
    for (let nth = start + 1; nth <= LIMITS[limit]; nth++) await add(web, nth);
    await expect(add(web, LIMITS[limit] + 1)).rejects.toMatchObject(refusal({ code: 'over-limit', limit }));
  },
);

test('the lead keeps notes up to the limit, and says which it kept', async () => {
  const web = await working();
  await web.submit({ type: 'say', ...web.command, text: 'Remember these', files: [] });
  const notes = times(LIMITS.notes + 1, String);
  await web.submit({
    type: 'lead-replied',
    talk: only(Object.keys(web.state.talks)),
    text: 'Yes',
    notes,
    proposals: [],
  });
  expect(web.team.notes).toHaveLength(LIMITS.notes);
  expect(only(web.posts('lead')).view.remembered).toEqual(notes.slice(0, -1));
});

test('a member that keeps messaging is told twice, and then stopped', async () => {
  const web = await working();
  const kinds: string[] = [];
  while (web.task(1).state.kind === 'working')
    kinds.push((await web.tell(1, { type: 'sent', to: 'ben', text: 'Thanks' })).kind);
  expect(kinds).toEqual([...times(LIMITS.sendsPerTask, () => 'sent'), ...times(3, () => 'not-sent')]);
  expect(web.decision.topic).toMatchObject({ kind: 'blocked', cause: 'chatter' });
});

test('a failed check goes back to the member twice, and then to the user', async () => {
  const web = await TestTeam.open({ check: 'make' });
  await web.begin();
  const states: string[] = [];
  for (let round = 0; round <= LIMITS.checkRetries; round++) {
    await web.report(1, 'done');
    await web.check(1, { fails: true });
    states.push(web.task(1).state.kind);
  }
  expect(states).toEqual(['working', 'working', 'failing']);
  expect(only(Object.values(web.state.outcomes)).verdict?.failure?.output).toBe('no');
});

test('a crashed member is resumed three times, each after a longer wait', async () => {
  const web = await working();
  const waits: number[] = [];
  for (let crash = 0; crash < LIMITS.crashes; crash++) {
    await web.tell(1, { type: 'crashed', detail: 'killed' });
    waits.push(web.bot.clock.untilNextTimer());
    await web.wait(MINUTE);
    await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
  }
  await web.tell(1, { type: 'crashed', detail: 'killed' });
  expect(waits).toEqual([1000, 4000, 16_000]);
  expect(web.decision.topic).toMatchObject({ kind: 'blocked', cause: 'crashed' });
});

test('a member that stops without a report is reminded once, and then blocked with its last words', async () => {
  const web = await working();
  await web.tell(1, { type: 'stopped', lastWords: 'All done!' });
  const reminder = only(web.task(1).conversation.inbox);
  expect(reminder.body).toEqual({ kind: 'remind' });
  await web.tell(1, { type: 'delivered', messages: [reminder.id] });
  await web.tell(1, { type: 'stopped', lastWords: 'Really.' });
  expect(web.decision.topic).toEqual({ kind: 'blocked', cause: 'silent', detail: 'Really.' });
});
