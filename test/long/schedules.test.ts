import { expect } from 'vitest';
import { needsSandbox, report, text, type World, write } from '../rig/setup.ts';
import { HOUR, stage } from '../scenarios/stage.ts';

const DAY = 24 * HOUR;
const env = { TZ: 'Asia/Shanghai' };

/** A line for once a day, half a day from now, so that no run comes by itself during a test. */
const daily = () => `0 ${(new Date().getUTCHours() + 8 + 12) % 24} * * *`;
const runsIn = ({ discord }: World) => discord.threads().length;

async function stageTeam(world: World) {
  const team = await stage(world, { files: { 'deps.txt': '1\n' }, members: 'ann, bob' });
  await team.me.command('settings', { setup: 'true' });
  return team;
}

needsSandbox('a cron line runs when it is due, once for all that was missed, until removed', async ({ setUp }) => {
  const world = await setUp({ env });
  const { me, ...team } = await stageTeam(world);
  const settings = async () => me.command('settings');
  team.script('Bump', [write('deps.txt', '2\n'), report('done', 'Bump the version.')]);
  const { message } = await me.command('schedule', { task: 'Bump', when: daily(), member: 'bob' });
  expect(message?.text).toMatch(/every day.*\n.*Asia\/Shanghai:(\n.*\d\d:00){3}/);
  expect([runsIn(world), team.leadRequests().length]).toEqual([0, 0]);

  await world.bot.kill();
  await world.advance(3 * DAY);
  await world.bot.start();
  expect((await team.outcome(1)).notifies).toBe(true);
  expect(team.requestsOf('Bump')[0].firstPrompt).toContain('You are bob');

  await world.advance(DAY);
  expect((await settings()).message?.text).toContain('no run while #1');
  expect(runsIn(world)).toBe(1);
  await team.tap('Discard');
  await world.advance(DAY);
  await team.outcome(2);
  await team.tap('Merge', '#2');
  await world.discord.message('Merged into main');

  const listed = await settings();
  const [{ label }] = listed.message?.components.flatMap((row) => row.components ?? [])[0].options ?? [];
  expect((await me.select(listed, label)).message?.text).not.toContain('Bump');
  await world.advance(DAY);
  await settings();
  expect(runsIn(world)).toBe(2);
});

needsSandbox('a run with nothing to say stays in its thread, and one with news notifies', async ({ setUp }) => {
  const world = await setUp({ env });
  const { discord, model } = world;
  const team = await stageTeam(world);
  model.lead('All is well', [text('NO NEWS')]);
  team.script('Audit', [report('done', 'All is well.')]);
  await team.me.command('schedule', { task: 'Audit', when: daily() });
  await world.advance(DAY);
  await discord.message('no changes', { channel: await team.thread(1) });
  expect(discord.notifications()).toEqual([]);

  team.script('Audit', [report('done', 'The certificate expires on Monday.')]);
  await world.advance(DAY);
  expect((await team.outcome(2)).notifies).toBe(true);
  expect(discord.notifications()).toHaveLength(1);
});

needsSandbox('plain words go to the lead once, and nothing runs before Start', async ({ setUp }) => {
  const world = await setUp({ env });
  const team = await stageTeam(world);
  world.model.lead('now and then', [text('That names no time.')]);
  world.model.lead('weekdays at 9', [text('```\n0 9 * * 1-5\n```')]);
  await team.me.command('schedule', { task: 'Audit', when: 'now and then' });
  const unclear = await team.card('Revise', 'That names no time.');
  expect(unclear.buttons).not.toContain('Start');
  await team.me.reply(unclear, 'weekdays at 9', 'Revise');
  const { content } = await team.card('Start');
  expect(content).toMatch(/Monday through Friday.*Asia\/Shanghai:(\n.*09:00){3}/s);

  await world.advance(4 * DAY);
  await world.discord.message(({ buttons, text }) => buttons.includes('Start') && text !== content);
  await team.tap('Start');
  await team.me.command('settings');
  expect(runsIn(world)).toBe(0);
  team.script('Audit', [report('done', 'All is well.')]);
  await world.advance(4 * DAY);
  await team.outcome(1);
  expect(team.leadRequests().filter(({ system }) => system.includes('cron'))).toHaveLength(2);
});

needsSandbox('a schedule is read and confirmed in Chinese', async ({ setUp }) => {
  const world = await setUp({ env });
  const team = await stageTeam(world);
  await team.me.command('settings', { language: 'zh' });
  world.model.lead('每晚两点', [text('0 2 * * *')]);
  await team.me.command('schedule', { task: '检查依赖', when: '每晚两点' });
  expect((await team.card('开始')).content).toMatch(/Asia\/Shanghai.*(\n.*02:00){3}/);
  await team.tap('开始');
  expect((await team.me.command('settings')).message?.text).toMatch(/检查依赖.*02:00/);
});

needsSandbox('a wrong cron line is refused, and a paused team runs once when it resumes', async ({ setUp }) => {
  const world = await setUp({ env });
  const { me, ...team } = await stageTeam(world);
  for (const when of ['61 * * * *', '0 0 30 2 *', '* * * * * *']) {
    expect((await me.command('schedule', { task: 'Audit', when })).message?.text.replaceAll('\\', '')).toContain(when);
  }
  expect((await me.command('settings')).message?.text).not.toContain('Audit');

  team.script('Audit', [report('done', 'All is well.')]);
  await me.command('schedule', { task: 'Audit', when: daily() });
  await me.command('pause');
  await world.advance(DAY);
  await team.thread(1);
  await world.advance(DAY);
  await me.command('settings');
  expect(team.requestsOf('Audit')).toEqual([]);
  await me.command('resume');
  await team.outcome(1);
  expect(runsIn(world)).toBe(1);
});
