// Whether finished work slows the bot down. Here the floor is the bot itself, with one task behind it.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { type Row, timesFloor } from '../figure.ts';
import { treePss } from '../footprint.ts';
import { type Product, startProduct } from '../product.ts';
import { inTurns, median, medians, settle, timed, using } from '../sampling.ts';
import { timeToFirstRequest } from './latency.ts';
import { timeRestart } from './process.ts';

const FINISHED_TASKS = 100_000;
const STATUS_REPEATS = 300;

export const history: Row = (runs) =>
  using(startProduct(), (value) =>
    using(startProduct(), async (floor) => {
      for (const product of [value, floor]) await timeToFirstRequest(product);
      await settle();
      await multiplyHistory(value);
      const samples = await inTurns(runs, { value, floor }, sample);
      const units = { start: 'ms', '`status`': 'ms', '`assign`': 'ms', PSS: 'MiB' } as const;
      return Object.entries(units).map(([name, unit]) => ({
        measure: `With 100,000 finished tasks stored: ${name}`,
        unit,
        ...medians(samples, (figures) => figures[name as keyof typeof units]),
        target: timesFloor(1.1),
      }));
    }),
  );

async function sample(product: Product) {
  const { world } = product;
  const { ready } = await timeRestart(world);
  const assign = await timeToFirstRequest(product);
  await settle();
  const status: number[] = [];
  for (let count = 0; count < STATUS_REPEATS; count++)
    status.push(await timed(() => world.discord.owner.command('status')));
  return { start: ready, '`status`': median(status), '`assign`': assign, PSS: treePss(world) };
}

/** Copies every record that the one real task left behind, under keys of its own for each copy. */
async function multiplyHistory({ world }: Product) {
  await world.bot.stop();
  using database = new DatabaseSync(join(world.paths.data, 'teamlead.db'));
  database.exec(`
    WITH RECURSIVE copy(number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM copy WHERE number < ${FINISHED_TASKS})
    INSERT INTO keyv SELECT key || '.' || number, value FROM keyv, copy WHERE key LIKE 'past:%' ORDER BY 1`);
}
