import { expect, test } from 'vitest';
import { readCommand } from '../../src/core/parse-input.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { changesAt, verdictOf } from '../simulation/actors/workspace.ts';
import { OWNER, only, refusal, TestTeam } from './test-team.ts';

const inbox = (web: TestTeam, number: number) => web.task(number).conversation.inbox.map(({ body }) => body);
const lastOutcome = (web: TestTeam) => web.posts('outcome').at(-1)?.view ?? expect.unreachable();
const configure = (web: TestTeam, settings: object) => web.submit({ type: 'configure', ...web.command, settings });

/** The member reads its mail, and reports done again. */
async function reportAgain(web: TestTeam, number: number) {
  const { state, conversation } = web.task(number);
  if (state.kind === 'preparing')
    await web.tell(number, { type: 'prepared', branch: `team/web/${number}`, conflicts: [] });
  await web.tell(number, { type: 'delivered', messages: conversation.inbox.map(({ id }) => id) });
  await web.report(number, 'done');
}

async function failForGood(web: TestTeam, number: number) {
  for (const commit of ['first', 'second', 'third']) {
    await reportAgain(web, number);
    await web.check(number, { fails: true, commit });
  }
  await web.summarise();
}

/** Plays the jobs of the one merge that is under way. */
async function land(web: TestTeam, commit: string) {
  const current = () => only(Object.values(web.state.merges).filter(({ stage }) => stage !== 'queued'));
  const candidate = { changes: changesAt(commit, 1), verdict: verdictOf(commit, web.team) };
  await web.submit({ type: 'combined', merge: current().id, attempt: current().attempt, candidate });
  await web.submit({ type: 'landed', merge: current().id, attempt: current().attempt });
}

async function startPlan(web: TestTeam, size: number) {
  await web.submit({ type: 'plan', ...web.command, text: 'Do it all', files: [] });
  const about = () => ({
    plan: only(Object.keys(web.state.plans)),
    attempt: only(Object.values(web.state.plans)).attempt,
  });
  await web.submit({ type: 'plan-cloned', ...about(), branch: 'team/web/plan' });
  const tasks = Array.from({ length: size }, (_, key) => ({ key: `${key}`, title: 'Part', brief: 'Part', after: [] }));
  await web.submit({ type: 'planned', ...about(), tasks });
  await web.tap('start');
}

test('a red base excuses nothing: the work goes back with both outputs, and is never done', async () => {
  const web = await TestTeam.open({ check: 'make' });
  await web.begin();
  await web.assign({ after: [1] });
  const found = { fails: true, baseVerdict: verdictOf('base', web.team, true) };
  await web.report(1, 'done');
  await web.check(1, found);
  expect(inbox(web, 1)).toEqual([{ kind: 'check-failed', command: 'make', output: 'no', baseOutput: 'no' }]);

  await reportAgain(web, 1);
  await web.check(1, found);
  await web.summarise();
  expect([web.task(1).state.kind, web.task(2).state.kind]).toEqual(['failing', 'queued']);
  expect(lastOutcome(web).waiters).toEqual({ tasks: [2], plan: false });
  expect(web.posts('task').at(-1)?.view.stuck).toEqual([{ number: 1, state: 'failing' }]);
});

test('failing work is merged only by Merge anyway, which lets its dependants start', async () => {
  const web = await TestTeam.open({ check: 'make' });
  await web.begin();
  await web.assign({ after: [1] });
  await failForGood(web, 1);
  const tap = { by: OWNER, outcome: lastOutcome(web).outcome.id };

  expect(await web.submit({ type: 'merge', ...tap })).toEqual({ kind: 'check-fails' });
  expect(web.state.merges).toEqual({});
  await web.submit({ type: 'merge-anyway', ...tap });
  await land(web, 'third');
  expect([web.task(1).state.kind, web.task(2).state.kind]).toEqual(['done', 'preparing']);
});

test('the card of failing work cannot merge once the task has gone back to work', async () => {
  const web = await TestTeam.open({ check: 'make' });
  await failForGood(web, await web.begin());
  await web.write(1, 'Try harder');
  const tap = web.submit({ type: 'merge-anyway', by: OWNER, outcome: lastOutcome(web).outcome.id });
  await expect(tap).rejects.toMatchObject(refusal({ code: 'outcome-replaced' }));
});

test.for([{ check: 'make all' }, { env: [{ name: 'STRICT', value: '1' }] }])(
  '%j takes the verdict from a waiting outcome, and Merge checks again',
  async (settings) => {
    const web = await TestTeam.open({ check: 'make' });
    await web.finish(await web.begin());
    await configure(web, settings);
    const { outcome } = lastOutcome(web);
    expect([outcome.verdict, outcome.recheck]).toEqual([undefined, 'changed']);
    await web.submit({ type: 'merge', by: OWNER, outcome: outcome.id });
    expect(only(Object.values(web.state.merges)).checks).toBe('always');
  },
);

test('a plan whose check changed after its last merge is checked before it is announced', async () => {
  const web = await TestTeam.open({ check: 'make' });
  await startPlan(web, 2);
  await reportAgain(web, 1);
  await web.check(1);
  await land(web, 'commit1');
  await configure(web, { check: 'make all' });
  await web.submit({ type: 'cancel', by: OWNER, task: web.task(2).id });

  const { id } = only(Object.values(web.state.outcomes));
  expect(desiredJobs(web.state).map(({ kind }) => kind)).toContain('check-outcome');
  await web.submit({ type: 'outcome-checked', outcome: id, verdict: verdictOf('commit1', web.team, true) });
  await web.summarise();
  expect(lastOutcome(web).outcome.verdict).toMatchObject({ check: 'make all', failure: {} });
});

test("a plan's conflicts are resolved one at a time, by name, and cost no try of the check", async () => {
  const web = await TestTeam.open({ check: 'make' });
  await startPlan(web, 2);
  for (const number of [1, 2]) {
    await reportAgain(web, number);
    await web.check(number);
  }
  const [{ id, attempt }] = Object.values(web.state.merges);
  await web.submit({ type: 'merge-conflicted', merge: id, attempt, files: ['list.txt'] });
  expect(only(Object.values(web.state.merges)).stage).toBe('queued');
  expect(web.task(1).retryCounts.checks).toBe(0);
  expect(web.posts('milestone').at(-1)?.view.milestone).toMatchObject({ files: ['list.txt'] });

  await reportAgain(web, 1);
  await web.check(1, { commit: 'resolved' });
  await land(web, 'resolved');
  expect([web.task(1).state.kind, only(Object.values(web.state.merges)).stage]).toEqual(['done', 'combining']);
});

test('the member is asked once about what its commit leaves out, and the outcome names the rest', async () => {
  const web = await TestTeam.open();
  await web.begin();
  const leftovers = [{ kind: 'ignored', name: 'results.csv' }];
  await web.report(1, 'done');
  await web.check(1, { leftovers });
  expect(inbox(web, 1)).toEqual([{ kind: 'leftovers', leftovers }]);
  await reportAgain(web, 1);
  await web.check(1, { leftovers });
  await web.summarise();
  expect(lastOutcome(web).outcome.leftovers).toEqual(leftovers);
});

test('a check that cannot run on the base is said at once, and can be let out of the sandbox until it changes', async () => {
  const web = await TestTeam.open({ check: 'docker compose run test' });
  const confinement = () => desiredJobs(web.state).find(({ kind }) => kind === 'check-base')?.confinement;
  expect(confinement()).toBe('sandboxed');
  const verdict = { commit: 'base', check: web.team.check, failure: { cause: 'not-found', output: 'no docker' } };
  await web.submit({ type: 'base-checked', team: web.teamId, attempt: web.team.baseCheck.attempt, verdict });
  expect(only(web.posts('decision')).notifies).toBe(true);

  await web.tap('outside');
  expect(confinement()).toBe('unsandboxed');
  await configure(web, { check: 'rm -rf ~' });
  expect(confinement()).toBe('sandboxed');
});

test('work that waits for a base which was renamed follows it', async () => {
  const web = await TestTeam.open();
  await web.finish(await web.begin());
  await configure(web, { base: 'trunk', branches: ['trunk'] });
  expect(lastOutcome(web).outcome.work?.base).toBe('trunk');
});

test.for([
  ['! git grep -q “TODO”', '! git grep -q "TODO"'],
  ['pytest -k ‘not slow’ —quiet', "pytest -k 'not slow' --quiet"],
  ['npm　test ＆＆ npm run lint', 'npm test && npm run lint'],
  ['grep -q "“quoted”" a.txt', 'grep -q "“quoted”" a.txt'],
])('%s is read as its author meant it', ([typed, meant]) => {
  expect(readCommand(typed)).toBe(meant);
});

test('the outcome names a job that was still running when the member reported', async () => {
  const web = await TestTeam.open();
  const { id, sandbox } = web.task(await web.begin());
  await web.submit({ type: 'jobs-changed', task: id, generation: sandbox.generation, jobs: ['./export.sh'] });
  await web.finish(1);
  expect(lastOutcome(web).outcome.endedJobs).toEqual(['./export.sh']);
});
