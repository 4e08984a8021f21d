import { expect, test } from 'vitest';
import { DELAYS } from '../../src/core/limits.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { OWNER, refusal, TestTeam } from './test-team.ts';

const join = (web: TestTeam, name: string, boot = 'first') =>
  web.submit({ type: 'machine-joined', name, slots: 1, boot });
const fallSilent = (web: TestTeam, name: string) => web.submit({ type: 'machine-silent', name, lastHeard: 0 });
const runs = (web: TestTeam) =>
  desiredJobs(web.state)
    .filter(({ kind }) => kind === 'run')
    .map(({ machine }) => machine);
const SESSION = 'session';

async function onWorker(order = {}): Promise<TestTeam> {
  const web = await TestTeam.open({}, { machineName: 'home', maxRunning: 0 });
  await join(web, 'gpu');
  await web.tell(await web.begin(order), { type: 'opened', session: SESSION });
  await join(web, 'mac');
  return web;
}

test('a task takes the bot’s own slot first, then a worker’s, unless it names a machine', async () => {
  const web = await TestTeam.open({}, { machineName: 'home', maxRunning: 1 });
  for (const name of ['gpu', 'mac']) await join(web, name);
  for (const machine of ['GPU', undefined, undefined]) await web.begin({ machine });
  expect(runs(web)).toEqual(['gpu', undefined, 'mac']);
  await expect(web.assign({ machine: 'moon' })).rejects.toMatchObject(refusal({ code: 'unknown-machine' }));
});

test('a task waits for its silent worker, and resumes its conversation there', async () => {
  const web = await onWorker();
  await fallSilent(web, 'gpu');
  await web.wait(DELAYS.machineLost - 1);
  expect(runs(web)).toEqual([]);
  await join(web, 'gpu', 'second');
  expect([runs(web), web.task(1).conversation.session]).toEqual([['gpu'], SESSION]);
});

test('when the worker stays away the task moves, and its old attempt can no longer finish it', async () => {
  const web = await onWorker();
  const { id: task, attempt } = web.task(1);
  await fallSilent(web, 'gpu');
  await web.wait(DELAYS.machineLost);
  await join(web, 'gpu');
  await web.submit({ type: 'reported', task, attempt, status: 'done', summary: 'Late', artifacts: [] });
  expect(web.task(1)).toMatchObject({ machine: 'mac', state: { kind: 'preparing' } });
  expect(web.task(1).conversation.session).toBeUndefined();
});

test('work that was being checked on a lost worker goes back to a member', async () => {
  const web = await onWorker();
  await web.report(1, 'done');
  await fallSilent(web, 'gpu');
  await web.wait(DELAYS.machineLost);
  expect(web.task(1).state).toMatchObject({ kind: 'preparing', next: 'work' });
});

test.for(['move', 'return'])(
  'a task that is tied to a lost worker is a decision, which ends with a %s',
  async (ending) => {
    const web = await onWorker({ machine: 'gpu' });
    await fallSilent(web, 'gpu');
    await web.wait(DELAYS.machineLost);
    expect(web.decision.topic).toMatchObject({ kind: 'machine', machine: 'gpu', cause: 'lost' });
    await (ending === 'move' ? web.tap('move') : join(web, 'gpu'));
    expect([web.task(1).machine, web.state.decisions]).toEqual([ending === 'move' ? 'mac' : 'gpu', {}]);
  },
);

test('a worker whose model credentials fail holds up no other machine', async () => {
  const web = await onWorker();
  await web.tell(1, { type: 'model-failed', cause: 'credentials', detail: '401' });
  await web.begin();
  expect([web.decision.topic.kind, runs(web)]).toEqual(['machine', ['mac']]);
});

test('the time that the bot was down is not held against a worker', async () => {
  const web = await onWorker();
  await web.restart({ machineName: 'home', maxRunning: 0 });
  await web.wait(DELAYS.machineLost - 1);
  await join(web, 'gpu');
  expect(runs(web)).toEqual(['gpu']);
});

test('a task that is cancelled while its worker is gone says so, and is saved when that returns', async () => {
  const web = await onWorker({ machine: 'gpu' });
  await fallSilent(web, 'gpu');
  await web.submit({ type: 'cancel', by: OWNER, task: web.task(1).id });
  await web.wait(DELAYS.machineLost);
  expect(web.posts('milestone').at(-1).view.milestone).toEqual({ kind: 'left-on', machine: 'gpu' });
  await join(web, 'gpu', 'second');
  expect(desiredJobs(web.state).filter(({ kind }) => kind === 'release')).toMatchObject([{ machine: 'gpu' }]);
});

test('a team that is deleted while its worker is gone names what may be left there', async () => {
  const web = await onWorker();
  await fallSilent(web, 'gpu');
  await web.submit({ type: 'delete', ...web.command, force: true });
  await web.wait(DELAYS.machineLost);
  await web.submit({ type: 'team-closed', team: web.teamId, branches: [] });
  expect(web.posts('closed')[0].view.leftOn).toMatchObject([{ number: 1, machine: 'gpu' }]);
});

test('a setup that fails on a worker is that machine’s fault, and Run elsewhere avoids it', async () => {
  const web = await TestTeam.open({ setup: 'make' }, { machineName: 'home', maxRunning: 0 });
  for (const name of ['gpu', 'mac']) await join(web, name);
  await web.assign();
  const setupFailure = { command: 'make', output: 'not found' };
  await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [], setupFailure });
  expect(web.decision.topic).toMatchObject({ kind: 'machine', machine: 'gpu', cause: 'setup' });
  await web.tap('move');
  expect(web.task(1).machine).toBe('mac');
});

test('a bot with no slots runs only what names it, one at a time', async () => {
  const web = await TestTeam.open({}, { machineName: 'home', maxRunning: 0 });
  for (const machine of [undefined, 'home', 'home']) await web.assign({ machine });
  expect([1, 2, 3].map((number) => web.task(number).state.kind)).toEqual(['queued', 'preparing', 'queued']);
});

test('a charge that a worker sends again counts once', async () => {
  const web = await onWorker();
  const charge = (boot: string, serial: number) =>
    web.submit({ type: 'spent', team: web.teamId, task: web.task(1).id, usd: 1, charge: { boot, serial } });
  for (const serial of [1, 2, 1, 2, 3]) await charge('first', serial);
  await charge('second', 1);
  expect(web.team.spend.today).toBe(4);
});

test('a task whose every possible member is tied to a lost worker is a decision', async () => {
  const web = await TestTeam.open({}, { machineName: 'home' });
  await join(web, 'gpu');
  await web.submit({ type: 'add', ...web.command, member: 'gus', machine: 'gpu' });
  for (const member of ['ada', 'ben', 'cleo']) await web.submit({ type: 'remove', ...web.command, member });
  await fallSilent(web, 'gpu');
  await web.assign();
  await web.wait(DELAYS.machineLost);
  expect(web.decision.topic).toMatchObject({ kind: 'machine', machine: 'gpu' });
  await web.tap('move');
  expect(web.task(1).state.kind).toBe('preparing');
});

test('a worker whose credentials fail, and which is then lost, is still a decision', async () => {
  const web = await onWorker({ machine: 'gpu' });
  await web.tell(1, { type: 'model-failed', cause: 'credit', detail: '400' });
  await fallSilent(web, 'gpu');
  await web.wait(DELAYS.machineLost);
  expect(web.decision.topic).toMatchObject({ kind: 'machine', cause: 'lost' });
});
