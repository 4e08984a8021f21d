import { existsSync, globSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { needsSandbox, type Step, write } from '../rig/setup.ts';
import { done, MINUTE, outside } from '../scenarios/stage.ts';
import { KILLED_AT, restore } from './fixtures/ffac653/restore.ts';

/** The file that each task wrote before the kill or, for 10, 12 and 13, writes after it. */
const WORK = {
  1: 'finished',
  2: 'cancelled',
  3: 'blocked',
  4: 'question',
  5: 'waiting',
  6: 'left',
  7: 'right',
  8: 'checking',
  9: 'working',
  10: 'queued',
  11: 'permission',
  12: 'preparing',
  13: 'footer',
};

needsSandbox('work in every state, left by a kill of commit ffac653, carries on', async ({ setUp }) => {
  const clockOffsetMs = KILLED_AT + 15 * MINUTE - Date.now();
  const world = await setUp({ start: false, env: { TZ: 'UTC' }, discord: { clockOffsetMs } });
  const { discord, model, paths } = world;
  await world.bot.advance(clockOffsetMs);
  restore(world);
  const folderOf = (number: number) => globSync(join(paths.data, `work/*-${number}`))[0];
  const git = (...args: string[]) => execaSync('git', args, { cwd: join(paths.projects, 'shop') }).stdout;
  const oldPosts = discord.messages(discord.channelId);
  const oldCard = (text: string) => oldPosts.find(({ content }) => content.includes(text)) ?? expect.unreachable(text);

  // A member that has lost its conversation asks for one of the recorded turns again.
  const forgotten = () => expect.unreachable('The conversation was not resumed');
  const script = (task: string, recordedTurns: number, steps: Step[]) =>
    model.member(`<task>\n${task}`, [...Array(recordedTurns).fill(forgotten), ...steps]);
  for (const task of ['Permission', 'Blocked', 'Question', 'Waiting']) script(task, 2, [done]);
  script('Working', 1, [outside('uname'), done]);
  script('Queued', 0, [write('queued.txt', 'queued\n'), done]);
  script('Preparing', 0, [write('preparing.txt', 'preparing\n'), done]);
  script('Do footer', 0, [write('footer.txt', 'footer\n'), done]);
  writeFileSync(join(folderOf(5), 'tmp/result'), 'accuracy 0.93');
  // The fixture leaves out the team's package cache.
  mkdirSync(join(paths.data, 'caches/web/npm'), { recursive: true });

  await world.bot.start();
  await discord.owner.tap(oldCard('#1 done'), 'Merge');
  await discord.owner.tap(oldCard('echo ran'), 'Approve');
  await discord.owner.tap(oldCard('Which database?'), 'SQLite');
  await discord.owner.reply(oldCard('#3 is blocked'), 'Use euros');
  await discord.owner.tap(oldCard('Add a footer'), 'Start');

  const threadOf = (number: string) => discord.threads().find(({ name }) => name.startsWith(`#${number} `))?.id;
  const finished = Object.keys(WORK).filter((number) => number !== '2');
  for (const number of finished) {
    await discord.message(
      ({ channelId, content }) => channelId === threadOf(number) && content.includes(`#${number} done`),
    );
  }
  const posted = (text: string) => discord.messages(discord.channelId).filter(({ content }) => content.includes(text));
  await discord.until(() => posted('Plan done').length === 2 && posted('All done').length > 0);
  await discord.message('Merged into main');

  for (const [number, name] of Object.entries(WORK)) {
    expect(git('show', `${number === '1' ? 'main' : `team/web/${number}`}:${name}.txt`)).toBe(name);
  }
  expect(git('show', 'team/web/9:README.md')).toBe('A shop.\nEdited.');
  expect(git('show', 'team/web/11:approved.txt')).toBe('ran');
  expect(git('ls-tree', '--name-only', 'team/web/plan-5vrqz')).toBe('README.md\nleft.txt\nright.txt');
  expect(git('ls-tree', '--name-only', 'main')).toBe('README.md\nfinished.txt');
  for (const news of ['Use euros', 'accuracy 0.93']) await model.request(news);

  expect(existsSync(join(paths.data, 'caches'))).toBe(false);
  expect(existsSync(join(paths.data, 'teamlead.db.format-1'))).toBe(true);

  const { teams } = JSON.parse((await world.cli(['status', '--json'])).stdout);
  expect(teams).toMatchObject([{ done: finished.length, tasks: [], decisions: [] }]);
  expect(teams[0].spentUsd).toBeGreaterThan(1.62);
});

needsSandbox(
  'an outcome that commit ffac653 posted is withdrawn when its task goes back to work',
  async ({ setUp }) => {
    const clockOffsetMs = KILLED_AT + 15 * MINUTE - Date.now();
    const env = { TZ: 'UTC', TEAMLEAD_MAX_RUNNING: '1' };
    const world = await setUp({ start: false, env, discord: { clockOffsetMs } });
    const { discord } = world;
    await world.bot.advance(clockOffsetMs);
    restore(world);
    const card = discord.messages(discord.channelId).find(({ content }) => content.includes('#1 done'));

    await world.bot.start();
    await discord.owner.reply(card, 'That is wrong');
    const replaced = await discord.message(({ id, content }) => id === card.id && content.includes('is replaced'));
    expect(replaced.buttons).not.toContain('Merge');
  },
);
