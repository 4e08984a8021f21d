import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/core/limits.ts';
import { desiredJobs } from '../../src/core/subjects.ts';
import { OWNER, only, refusal, TestTeam } from './test-team.ts';

const NO_SANDBOX = { sandbox: false };

async function askingToCheck(): Promise<TestTeam> {
  const web = await TestTeam.open({ check: 'make' }, NO_SANDBOX);
  await web.report(await web.begin(), 'done');
  return web;
}

async function askingToCheckAMerge(): Promise<TestTeam> {
  const web = await askingToCheck();
  await web.tap('approve');
  await web.pass(1);
  await web.submit({ type: 'merge', by: OWNER, outcome: only(web.posts('outcome')).id });
  const { id, attempt } = only(Object.values(web.state.merges));
  await web.submit({ type: 'merge-needs-consent', merge: id, attempt });
  return web;
}

function changeCheck(web: TestTeam): Promise<unknown> {
  return web.submit({ type: 'configure', ...web.command, settings: { check: 'npm test' } });
}

function confinementOfMerge(web: TestTeam): string {
  return only(desiredJobs(web.state).filter((job) => job.kind === 'combine')).confinement;
}

test('a second tap is told who chose what', async () => {
  const web = await askingToCheck();
  const tap = { type: 'decide', by: OWNER, decision: web.decision.id } as const;
  await web.submit({ ...tap, choice: 'approve' });
  await expect(web.submit({ ...tap, choice: 'deny' })).rejects.toMatchObject(
    refusal({ code: 'already-decided', resolution: { choice: 'approve', by: OWNER } }),
  );
});

describe('with no sandbox', () => {
  test('a check that is changed while its card waits is asked for anew', async () => {
    const web = await askingToCheck();
    await changeCheck(web);
    expect(web.decision.topic).toMatchObject({ action: { command: 'npm test' } });
  });

  test('consent to a check does not survive the task being cancelled and worked on again', async () => {
    const web = await askingToCheck();
    const onTask = { by: OWNER, task: web.task(1).id };
    await web.submit({ type: 'pause', ...web.command });
    await web.tap('approve');
    await web.submit({ type: 'cancel', ...onTask });
    await web.submit({ type: 'retry', ...onTask });
    await web.submit({ type: 'resume', ...web.command });
    await web.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
    await web.report(1, 'done');
    expect(web.decision.topic).toMatchObject({ kind: 'permission', purpose: 'check' });
  });

  test("a merge's check that is changed while its card waits does not inherit the card", async () => {
    const web = await askingToCheckAMerge();
    await changeCheck(web);
    expect(web.state.decisions).toEqual({});
    expect(confinementOfMerge(web)).toBe('forbidden');
  });

  test("a merge's approved check that a restart cuts off is reported, and not run again unasked", async () => {
    const web = await askingToCheckAMerge();
    await web.tap('approve');
    expect(confinementOfMerge(web)).toBe('unsandboxed');
    await web.restart(NO_SANDBOX);
    expect(confinementOfMerge(web)).toBe('forbidden');
    expect(only(web.posts('cut-off')).view.action).toMatchObject({ command: 'make' });
  });

  test("a note on a merge's check reaches the member", async () => {
    const web = await askingToCheckAMerge();
    await web.tap('deny-with-note', 'Take the install script out first');
    expect(web.task(1).state.kind).toBe('preparing');
    expect(only(web.task(1).conversation.inbox).body).toMatchObject({ text: 'Take the install script out first' });
  });
});

describe('a wait', () => {
  async function watching(): Promise<TestTeam> {
    const web = await TestTeam.open();
    const wait = { command: 'curl example.com', sandboxed: true, timing: { everyMs: MINUTE, timeoutMs: HOUR } };
    await web.tell(await web.begin(), { type: 'wait-started', ...wait });
    return web;
  }

  test('gives way to what the user wrote while its host was being decided', async () => {
    const web = await watching();
    await web.tell(1, { type: 'polled', succeeded: false, output: '', blockedHosts: ['example.com'] });
    await web.write(1, 'Use the mirror');
    await web.tap('approve');
    expect(web.task(1)).toMatchObject({ state: { kind: 'working' }, grants: { hosts: ['example.com'] } });
  });

  test('goes back to its member if the sandbox that it ran in is gone', async () => {
    const web = await watching();
    await web.restart(NO_SANDBOX);
    expect(web.task(1).state.kind).toBe('working');
  });
});

test("a merge's approved check whose job fails is reported as cut off", async () => {
  const web = await askingToCheckAMerge();
  await web.tap('approve');
  const { id, attempt } = only(Object.values(web.state.merges));
  await web.submit({ type: 'merge-refused', merge: id, attempt, obstacle: { kind: 'error', detail: 'No room' } });

  expect(web.posts('cut-off')).toHaveLength(1);
});
