// Everything that a user can ask of the bot, while all eight of its slots are taken.
import { setTimeout as delay } from 'node:timers/promises';
import type { OptionValues } from '../../rig/discord/command-data.ts';
import type { Answer } from '../../rig/discord/index.ts';
import type { Step } from '../../rig/model/steps.ts';
import { REFERENCE_TASK } from '../contender.ts';
import { atMost, type Row } from '../figure.ts';
import { MEMBERS, type Product, startProduct } from '../product.ts';
import { inTurns, medians, percentile, timed, using } from '../sampling.ts';
import { timeToFirstRequest } from './latency.ts';

const USUAL = { teams: 3, queuedTasksEach: 4, projects: 10 };
const BETWEEN_ACTS_MS = 50;

type Act = (name: string, act: () => Promise<Answer>) => Promise<void>;

export const acknowledge: Row = (runs) =>
  using(startProduct(), async (product) => {
    // Each member is given more steps than it can take before the row ends.
    const steps = Array.from({ length: 10 * runs }, () => REFERENCE_TASK).flat();
    await occupy(product, steps);
    product.world.model.latencyMs = 1000;
    const samples: number[] = [];
    for (let round = 0; round < 3 * runs; round++) {
      await useEverything(product, async (_, act) => {
        samples.push((await act()).ackMs);
        await delay(BETWEEN_ACTS_MS);
      });
    }
    const measure = 'Acknowledging a command or tap with 8 members working, p99';
    return [{ measure, unit: 'ms', value: percentile(samples, 0.99), target: atMost(100) }];
  });

/** The value is at ten times the usual size, and the floor is the usual size. Each is the time to the full answer. */
export const commands: Row = (runs) =>
  using(startProduct(), (value) =>
    using(startProduct(), async (floor) => {
      await populate(value, 10);
      await populate(floor, 1);
      const samples = await inTurns(runs, { value, floor }, timeEverything);
      return [...(samples.value[0]?.keys() ?? [])].map((name) => ({
        measure: `At ten times the usual size: ${name}`,
        unit: 'ms',
        ...medians(samples, (times) => times.get(name) ?? []),
      }));
    }),
  );

async function timeEverything(product: Product) {
  const times = new Map<string, number>();
  await useEverything(product, async (name, act) => {
    times.set(name, await timed(act));
    await delay(BETWEEN_ACTS_MS);
  });
  return times.set('`teamlead status`', await timed(() => product.world.cli(['status'])));
}

/** Finishes one task, for its buttons, and then fills every slot. */
async function occupy(product: Product, steps: Step[]) {
  const { model } = product.world;
  await timeToFirstRequest(product);
  model.requests.length = 0;
  for (const _ of MEMBERS) await product.begin(steps);
  await model.changes.until(() => new Set(model.requests.map(({ session }) => session)).size === MEMBERS.length);
}

async function populate(product: Product, scale: number) {
  const { world } = product;
  const { owner } = world.discord;
  await occupy(product, [() => new Promise(() => {})]);
  for (let count = 1; count < scale * USUAL.projects; count++) world.project(`project-${count}`);
  for (let count = 1; count < scale * USUAL.teams; count++) {
    const team = `team-${count}`;
    await owner.command('create', { name: team, project: 'shop' }, { channel: world.discord.addChannel(team) });
    for (let task = 0; task < USUAL.queuedTasksEach; task++) await owner.command('assign', { task: 'Wait', team });
  }
}

/** The life of one team, from `create` to `delete`. Its tasks find no slot, so no answer waits on a new process. */
async function useEverything({ world: { discord } }: Product, act: Act) {
  const { owner } = discord;
  const team = 'passing';
  const command = (name: string, values: OptionValues) => act(`\`${name}\``, () => owner.command(name, values));
  const complete = (name: string, option: string, values: OptionValues = { team }) =>
    act(`autocomplete of \`${option}\``, () => owner.autocomplete(name, values, option));
  const outcome = await discord.message(({ buttons }) => buttons.includes('Diff'));

  await command('create', { name: team, members: 'ann', project: 'shop' });
  await command('add', { member: 'bob', team });
  await command('remove', { member: 'bob', team });
  await command('settings', { budget: 30, team });
  await command('assign', { task: 'Tidy up', member: 'ann', team });
  await command('run', { task: 'Look around' });
  await command('say', { text: 'No hurry', member: 'ann', team });
  await command('status', { team: 'web' });
  await command('logs', { member: 'ann', team: 'web' });
  await complete('status', 'team', {});
  await complete('create', 'project', {});
  await complete('logs', 'member');
  await complete('cancel', 'task');
  await complete('settings', 'base');
  await complete('settings', 'check');
  await command('cancel', { task: '1', team });
  await command('retry', { task: '1', team });
  for (const button of ['Details', 'Diff', 'Reply']) await act(`**${button}**`, () => owner.tap(outcome, button));
  await command('pause', { team });
  await command('resume', { team });
  // Paused, so that the lead does not start on the plan.
  await owner.command('pause', { team });
  await command('plan', { goal: 'Make it faster', team });
  await command('delete', { force: true, team });
}
