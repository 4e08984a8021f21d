import { expect } from 'vitest';
import { needsSandbox } from '../../rig/setup.ts';
import { held, MINUTE } from '../../scenarios/stage.ts';
import { firstWork, fix, stageOnGitHub, TASK } from './stage.ts';

const PUSH = /POST .*git-receive-pack/;

needsSandbox.for([
  ['before GitHub has it', false],
  ['before GitHub’s answer', true],
] as const)(
  'killed at each step %s, the bot opens one pull request and pushes a fix once',
  { timeout: 5 * MINUTE },
  async (row, { setUp }) => {
    const team = await stageOnGitHub(setUp);
    const { github, repo, world } = team;
    const hold = (match: RegExp) => github.hold(match, { afterStoring: row[1] });
    async function killAt({ reached, drop }: ReturnType<typeof hold>) {
      await reached;
      await world.bot.kill();
      drop();
      await world.bot.start();
    }

    const [change, reporting] = fix('echo 5\n');
    const mending = held(reporting);
    await team.assign(TASK, [...firstWork, change, mending.step]);
    const opening = [hold(PUSH), hold(/POST .*pulls$/)];
    await team.tap('Open PR');
    for (const step of opening) await killAt(step);
    await world.discord.message('Pull request open');

    const [pull] = repo.pulls;
    const fixing = [hold(/GET .*\/logs$/), hold(/POST .*git-upload-pack/)];
    const pushing = hold(PUSH);
    await world.bot.timerSet(0.75 * MINUTE);
    pull.ci.fail();
    await team.poll();
    for (const step of fixing) await killAt(step);
    await world.model.request(({ role, turn }) => role === 'member' && turn === 3);
    await world.bot.restart();
    mending.open();
    await killAt(pushing);
    await team.pushed(2);

    pull.ci.pass();
    await team.poll();
    const merging = hold(/PUT .*merge$/);
    await team.tap('Merge PR');
    await killAt(merging);
    await world.discord.message('Pull request merged');
    expect(repo.pulls).toEqual([pull]);
    expect(repo.pushes.map(({ forced }) => forced)).toEqual([false, false]);
    expect(world.discord.notifications()).toHaveLength(2);
  },
);
