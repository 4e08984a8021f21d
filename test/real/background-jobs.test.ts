import { expect } from 'vitest';
import { bash, needsSandbox, report, tool, type World } from '../rig/setup.ts';
import { background, done, HOUR, held, MINUTE, stage } from '../scenarios/stage.ts';

const waitFor = (command: string) => tool('mcp__team__wait', { command, every_seconds: 3600, timeout_minutes: 600 });
const pidsOf = (world: World, job: string) =>
  world.bot.processes().flatMap(({ command, pid }) => (command === job ? pid : []));

needsSandbox('a job outlives a decision and hours of waiting, with no Claude Code process', async ({ world }) => {
  const team = await stage(world);
  const training = 'until [ -e /tmp/go ]; do sleep 0.05; done; echo accuracy 0.93 > /tmp/result';
  const wait = waitFor('cat /tmp/result');
  await team.assign('Train', [
    background(training),
    bash('setsid sleep 601 >/dev/null 2>&1 &'),
    bash('sleep 602', { run_in_background: true, dangerouslyDisableSandbox: true }),
    wait,
    report('progress', 'Epoch 3 of 10.'),
    wait,
    done,
  ]);
  const thread = { channel: await team.thread(1) };
  const approval = await team.card('Approve', 'sleep 602');
  await world.advance(MINUTE + 1);
  await world.eventually(() => world.bot.claudes().length === 0);
  await team.me.tap(approval, 'Approve');

  await team.heard('Train', /run for you[\s\S]*Started in the background/);
  await world.discord.message(/waiting for a job[\s\S]*until \[ -e[\s\S]*sleep 601[\s\S]*sleep 602/, thread);
  const daemons = ['sleep 601', 'sleep 602'].flatMap((job) => pidsOf(world, job));
  expect(daemons).toHaveLength(2);
  await world.bot.timerSet(HOUR);
  await world.eventually(() => world.bot.claudes().length === 0);
  const requests = world.model.requests.length;
  await world.advance(3 * HOUR);
  await world.bot.timerSet(HOUR);
  expect(world.bot.claudes()).toEqual([]);
  expect(world.model.requests).toHaveLength(requests);

  await team.me.command('say', { member: 'ann', text: 'How far along is it?' });
  await world.discord.message(/waiting for a job[\s\S]*Epoch 3 of 10/, thread);
  expect(['sleep 601', 'sleep 602'].flatMap((job) => pidsOf(world, job))).toEqual(daemons);

  await world.bot.timerSet(HOUR);
  await team.release('Train');
  await world.discord.message(({ text }) => text.includes('sleep 601') && !text.includes('until ['), thread);
  await world.advance(HOUR);
  await team.outcome(1);
  const told = team.requestsOf('Train').at(-1)?.text;
  expect(told).toContain('<output>\naccuracy 0.93');
  expect(told).not.toContain('cut off');
  await world.processesGone();
});

needsSandbox(
  "pause, the bot's death and cancel end every job, and a resumed member is told which",
  async ({ world }) => {
    const team = await stage(world);
    await team.assign('Serve', [
      background('sleep 601'),
      waitFor('false'),
      bash('nohup sleep 602 >/dev/null 2>&1 &'),
      waitFor('false'),
      background('sleep 603'),
      held(done).step,
    ]);
    const thread = { channel: await team.thread(1) };
    const waitingWith = (job: string) => world.discord.message(new RegExp(`waiting for a job[^]*${job}`), thread);

    await waitingWith('sleep 601');
    await team.me.command('pause');
    await world.processesGone();
    await team.me.command('resume');
    await team.heard('Serve', '<jobs>\nsleep 601\n</jobs>');

    await waitingWith('sleep 602');
    await world.bot.kill();
    await world.processesGone();
    await world.bot.start();
    await team.heard('Serve', /<jobs>\nnohup sleep 602[^\n]*\n<\/jobs>/);

    await world.discord.message('sleep 603', thread);
    await world.eventually(() => pidsOf(world, 'sleep 603').length);
    await team.me.command('cancel', { task: '1' });
    await world.processesGone();
  },
);
