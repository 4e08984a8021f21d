import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import type { Event } from '../../src/core/events.ts';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import type { PullRequestDeps } from '../../src/github/deps.ts';
import { createGitHub } from '../../src/github/github.ts';
import { openOnGitHub } from '../../src/github/jobs/open.ts';
import { createRemotes } from '../../src/workspace/remotes/remotes.ts';
import { type Folder, Workbench } from '../workspace/workbench.ts';

let bench: Workbench;
let remote: Folder;
let outcome: Outcome;

beforeEach(async () => {
  bench = new Workbench();
  remote = bench.folder(join(bench.paths.home, 'remote.git'));
  remote.sh('git init -q --bare');
  bench.project.sh(`git remote add up git@forge.example:ada/app.git; git remote set-url --push up '${remote.path}'`);
  const commit = await bench.finish(1, { 'new.txt': '' });
  const work = { project: bench.project.path, base: 'main', branch: 'team/web/1', commit };
  outcome = { id: 'o', team: bench.team.id, work } as Outcome;
});

async function openPullRequest(): Promise<Event | undefined> {
  const { context, paths } = bench;
  const env = { ...context.env, GH_TOKEN: 'made-up-token' };
  const github = createGitHub({ env, home: paths.home, apiUrl: 'http://github.invalid', secrets: context.secrets });
  const deps = { github, remotes: createRemotes(context) } as PullRequestDeps;
  const events: Event[] = [];
  const job = { submit: async (event: Event) => events.push(event), signal: new AbortController().signal };
  await openOnGitHub(deps, { outcome } as never, job as never);
  return events[0];
}

it("pushes the outcome's commit and gives the compare link, however often it is run", async () => {
  const result = { status: 'pushed', url: 'https://forge.example/ada/app/compare/main...team/web/1' };
  expect([await openPullRequest(), await openPullRequest()]).toMatchObject([{ result }, { result }]);
  expect(remote.sh('git rev-parse team/web/1')).toBe(outcome.work?.commit);
});

it('gives no link for a remote that is not on the web', async () => {
  bench.project.sh(`git remote set-url up '${remote.path}'`);
  expect(await openPullRequest()).toMatchObject({ result: { status: 'pushed', url: undefined } });
});

it('never overwrites what is on the remote', async () => {
  const theirs = bench.project.commit({ theirs: '' });
  bench.project.sh('git push -q up main:refs/heads/team/web/1');
  await expect(openPullRequest()).rejects.toThrow('branch-moved');
  expect(remote.sh('git rev-parse team/web/1')).toBe(theirs);
});
