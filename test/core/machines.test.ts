import { expect, test } from 'vitest';
import { DELAYS } from '../../src/core/limits.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { refusal, TestTeam } from './test-team.ts';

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
