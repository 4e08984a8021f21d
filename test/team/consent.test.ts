import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/team/limits.ts';
import { owed } from '../../src/team/owed.ts';
import { Office, OWNER, only, refusal } from './office.ts';

const NO_SANDBOX = { sandbox: false };

async function askingToCheck(): Promise<Office> {
  const office = await Office.open({ check: 'make' }, NO_SANDBOX);
  await office.report(await office.begin(), 'done');
  return office;
}

async function askingToCheckAMerge(): Promise<Office> {
  const office = await askingToCheck();
  await office.tap('approve');
  await office.pass(1);
  await office.submit({ type: 'merge', by: OWNER, outcome: only(office.posts('outcome')).id });
  const { id, attempt } = only(Object.values(office.state.merges));
  await office.submit({ type: 'merge-needs-consent', merge: id, attempt });
  return office;
}

function changeCheck(office: Office): Promise<unknown> {
  return office.submit({ type: 'configure', ...office.command, settings: { check: 'npm test' } });
}

function confinementOfMerge(office: Office): string {
  return only(owed(office.state).filter((job) => job.kind === 'combine')).confinement;
}

test('a second tap is told who chose what', async () => {
  const office = await askingToCheck();
  const tap = { type: 'decide', by: OWNER, decision: office.decision.id } as const;
  await office.submit({ ...tap, choice: 'approve' });
  await expect(office.submit({ ...tap, choice: 'deny' })).rejects.toMatchObject(
    refusal({ code: 'already-decided', resolution: { choice: 'approve', by: OWNER } }),
  );
});

describe('with no sandbox', () => {
  test('a check that is changed while its card waits is asked for anew', async () => {
    const office = await askingToCheck();
    await changeCheck(office);
    expect(office.decision.subject).toMatchObject({ action: { command: 'npm test' } });
  });

  test('consent to a check does not survive the task being cancelled and worked on again', async () => {
    const office = await askingToCheck();
    const onTask = { by: OWNER, task: office.task(1).id };
    await office.submit({ type: 'pause', ...office.command });
    await office.tap('approve');
    await office.submit({ type: 'cancel', ...onTask });
    await office.submit({ type: 'retry', ...onTask });
    await office.submit({ type: 'resume', ...office.command });
    await office.tell(1, { type: 'prepared', branch: 'team/web/1', conflicts: [] });
    await office.report(1, 'done');
    expect(office.decision.subject).toMatchObject({ kind: 'permission', purpose: 'check' });
  });

  test("a merge's check that is changed while its card waits does not inherit the card", async () => {
    const office = await askingToCheckAMerge();
    await changeCheck(office);
    expect(office.state.decisions).toEqual({});
    expect(confinementOfMerge(office)).toBe('forbidden');
  });

  test("a merge's approved check that a restart cuts off is reported, and not run again unasked", async () => {
    const office = await askingToCheckAMerge();
    await office.tap('approve');
    expect(confinementOfMerge(office)).toBe('unsandboxed');
    await office.restart(NO_SANDBOX);
    expect(confinementOfMerge(office)).toBe('forbidden');
    expect(only(office.posts('cut-off')).view.action).toMatchObject({ command: 'make' });
  });

  test("a note on a merge's check reaches the member", async () => {
    const office = await askingToCheckAMerge();
    await office.tap('reply', 'Take the install script out first');
    expect(office.task(1).state).toBe('preparing');
    expect(only(office.task(1).inbox).body).toMatchObject({ text: 'Take the install script out first' });
  });
});

describe('a wait', () => {
  async function watching(): Promise<Office> {
    const office = await Office.open();
    const wait = { command: 'curl example.com', sandboxed: true, everyMs: MINUTE, timeoutMs: HOUR };
    await office.tell(await office.begin(), { type: 'wait-started', ...wait });
    return office;
  }

  test('gives way to what the user wrote while its host was being decided', async () => {
    const office = await watching();
    await office.tell(1, { type: 'polled', succeeded: false, output: '', blockedHost: 'example.com' });
    await office.write(1, 'Use the mirror');
    await office.tap('approve');
    expect(office.task(1)).toMatchObject({ state: 'working', hosts: ['example.com'] });
  });

  test('goes back to its member if the sandbox that it ran in is gone', async () => {
    const office = await watching();
    await office.restart(NO_SANDBOX);
    expect(office.task(1).state).toBe('working');
  });
});

test("a merge's approved check whose job fails is reported as cut off", async () => {
  const office = await askingToCheckAMerge();
  await office.tap('approve');
  const { id, attempt } = only(Object.values(office.state.merges));
  await office.submit({ type: 'merge-refused', merge: id, attempt, obstacle: { kind: 'error', detail: 'No room' } });

  expect(office.posts('cut-off')).toHaveLength(1);
});
