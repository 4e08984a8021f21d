import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import type { Outcome } from '../../src/core/outcomes/record.ts';
import { type Folder, Workbench } from './workbench.ts';

const REQUEST = 'https://forge.example/ada/app/pull/7';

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
  outcome = { id: 'o', title: '--web', summary: 'Added a file.', work } as Outcome;
});

it("pushes the outcome's commit and opens a request, without the bot's token", async () => {
  bench.context.env.DISCORD_TOKEN = 'made-up';
  bench.withGh(`echo "$DISCORD_TOKEN$*" > ~/asked; echo ${REQUEST}`);
  expect(await bench.run('open-pr', { outcome })).toMatchObject({ result: { status: 'opened', url: REQUEST } });
  expect(remote.sh('git rev-parse team/web/1')).toBe(outcome.work?.commit);
  expect(remote.read('../asked')).toBe('pr create --base=main --head=team/web/1 --title=--web --body=Added a file.\n');
});

it('finds the request that it opened before a restart', async () => {
  bench.withGh(`echo "a pull request already exists: ${REQUEST}" >&2; exit 1`);
  expect(await bench.run('open-pr', { outcome })).toMatchObject({ result: { status: 'opened', url: REQUEST } });
});

it('gives the compare link when gh cannot help', async () => {
  bench.withGh('exit 127');
  expect(await bench.run('open-pr', { outcome })).toMatchObject({
    result: { status: 'pushed', url: 'https://forge.example/ada/app/compare/main...team/web/1' },
  });
});

it('never overwrites what is on the remote', async () => {
  bench.withGh('exit 127');
  const theirs = bench.project.commit({ theirs: '' });
  bench.project.sh('git push -q up main:refs/heads/team/web/1');
  expect(await bench.run('open-pr', { outcome })).toMatchObject({ result: { status: 'failed' } });
  expect(remote.sh('git rev-parse team/web/1')).toBe(theirs);
});
