import { expect } from 'vitest';
import { GitHubOutage } from '../../src/github/errors.ts';
import type { Ci } from '../../src/github/types.ts';
import { test as base } from './setup.ts';

const test = base.extend<{ readCi: () => Promise<Ci>; readOutputs: () => Promise<string[]> }>({
  async readCi({ client, pull, signal }, use) {
    await use(async () => (await client.readPullRequest(pull.repo.id, pull.number, signal)).ci);
  },
  async readOutputs({ client, repo, readCi, signal }, use) {
    await use(async () =>
      Promise.all((await readCi()).failed.map((job) => client.failureOutput(repo.id, job, signal))),
    );
  },
});

test('only the latest attempt on the current head counts', async ({ repo, pull, readCi }) => {
  expect((await readCi()).state).toBe('none');
  pull.ci.queue();
  expect(await readCi()).toEqual({ state: 'pending', pending: ['CI'], failed: [] });
  pull.ci.fail('test');
  pull.ci.finish('test on macOS', 'cancelled');
  expect(await readCi()).toMatchObject({ state: 'failed', failed: [{ kind: 'actions', name: 'test' }] });
  pull.ci.start('test');
  expect((await readCi()).state).toBe('pending');

  pull.ci.queue();
  pull.ci.pass('test');
  pull.ci.finish('deploy', 'skipped');
  pull.ci.finish('size', 'neutral', { app: 'sizer' });
  pull.ci.status('legacy', 'success');
  expect((await readCi()).state).toBe('passed');
  repo.commit('fix', { 'more.txt': 'More\n' });
  expect((await readCi()).state).toBe('none');
});

test("a job does not hide another workflow's of the same name", async ({ pull, readCi }) => {
  pull.ci.fail('test', 'No', { workflow: 'Server' });
  pull.ci.pass('test', { workflow: 'Web' });
  pull.ci.queue({ workflow: 'Preview', conclusion: 'action_required' });
  pull.ci.status('legacy', 'pending');
  expect(await readCi()).toMatchObject({ state: 'failed', failed: [{ name: 'test' }], pending: ['Preview', 'legacy'] });
});

test('an app that never starts its suite is waited for only a while', async ({ github, pull, readCi }) => {
  pull.ci.pass();
  pull.ci.queue({ app: 'idle' });
  expect(await readCi()).toMatchObject({ state: 'pending', pending: ['idle'] });
  github.advance(6 * 60_000);
  expect((await readCi()).state).toBe('passed');
});

test("a log's end is the failure, without the runner's additions", async ({ github, pull, readOutputs }) => {
  pull.ci.fail('test', `${'ok\n'.repeat(5000)}${'x'.repeat(500_000)}\n\x1b[31mExpected 2, got 三\x1b[0m`);
  const [output = ''] = await readOutputs();
  expect(output).toMatch(/^ok\n[^\d]*\nExpected 2, got 三\nError: Process completed with exit code 1\.$/);
  expect(output.length).toBeLessThanOrEqual(8000);

  github.refuse(/^GET \/olivia\/app\/\d+$/, { status: 503 });
  await expect(readOutputs()).rejects.toThrow(GitHubOutage);
});

test('a failure with no log speaks for itself', async ({ pull, readOutputs }) => {
  pull.ci.finish('test', 'timed_out');
  pull.ci.queue({ workflow: 'Broken', conclusion: 'startup_failure' });
  pull.ci.fail('coverage', 'Down by 3%', { app: 'cover' });
  pull.ci.status('legacy', 'error', 'The agent is offline');
  expect(await readOutputs()).toEqual(['timed_out', 'startup_failure', 'Down by 3%', 'The agent is offline']);
});
