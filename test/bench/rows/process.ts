// The bot as a process: how soon it is there, and what it holds while it has nothing to do.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startWorld, type World } from '../../rig/world.ts';
import { REFERENCE_TASK } from '../contender.ts';
import { atMost, type Row, timesFloor } from '../figure.ts';
import { treePss } from '../footprint.ts';
import { MEMBERS, startProduct } from '../product.ts';
import { inTurns, medians, timed, using } from '../sampling.ts';

const IDLE_MS = 30_000;

const startBareClient = () =>
  startWorld({ command: [process.execPath, join(import.meta.dirname, '../bare-client.mjs')] });

export async function timeRestart({ bot, discord }: World) {
  await bot.stop();
  await discord.until(() => !discord.connected());
  const [connected, ready] = await Promise.all([
    timed(() => discord.until(discord.connected)),
    timed(() => bot.start()),
  ]);
  return { connected, ready };
}

export const start: Row = (runs) =>
  using(startProduct(), ({ world }) =>
    using(startBareClient(), async (floor) => {
      const samples = await inTurns(2 * runs, { value: world, floor }, timeRestart);
      const connected = medians(samples, (times) => times.connected);
      return [
        { measure: 'Start to connected', unit: 'ms', ...connected, target: timesFloor(1.3) },
        { measure: '· To ready for work', unit: 'ms', ...medians(samples, ({ ready }) => ready) },
      ];
    }),
  );

/** The two run one after the other, since each would lower the other's share of Node's own pages. */
export const memory: Row = async () => {
  const value = await using(startProduct(), async (product) => {
    await Promise.all(MEMBERS.map(async () => (await product.begin(REFERENCE_TASK)).finished));
    return idlePss(product.world);
  });
  const floor = await using(startBareClient(), idlePss);
  return [{ measure: 'Idle PSS after 8 tasks, whole process tree', unit: 'MiB', value, floor, target: atMost(110) }];
};

async function idlePss(world: World) {
  await delay(IDLE_MS);
  return treePss(world);
}
