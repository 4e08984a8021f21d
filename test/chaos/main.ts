// Runs the real program under load, kills it at random moments, and audits what is left.
import { randomInt } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { type Cluster, startCluster } from '../rig/workers/cluster.ts';
import { startWorld, type World } from '../rig/world.ts';
import { Dice } from '../simulation/dice.ts';
import { audit, damage, orphans, type Scene } from './audit.ts';
import { scriptModel } from './model.ts';
import { Saboteur } from './saboteur.ts';
import { BusyUser, MEMBERS } from './user.ts';

const USER_PACE_MS = 200;
/** The quiet outlasts a crashed member's longest back-off, and the user's longest wait for an answer. */
const DRAIN = { quietMs: 21_000, longestMs: 150_000, pollMs: 250 };

const { values } = parseArgs({
  options: { kills: { type: 'string' }, seed: { type: 'string' }, workers: { type: 'string' } },
});
const whole = z.coerce.number().int().nonnegative();
const { kills, seed, workers } = z
  .object({ kills: whole.default(200), workers: whole.default(2), seed: whole.default(randomInt(1e6)) })
  .parse(values);

async function play(world: World, cluster: Cluster | undefined): Promise<Scene> {
  const { discord, model, paths } = world;
  const project = world.project('shop');
  const counter = join(paths.home, 'tally', 'counter');
  mkdirSync(dirname(counter));
  writeFileSync(counter, '');
  for (let count = 1; count <= workers; count++) {
    await cluster?.addWorker(`worker-${count}`, { env: { TEAMLEAD_MAX_RUNNING: '1' }, shared: [dirname(counter)] });
  }
  scriptModel(model, counter);
  const team = { name: 'web', members: MEMBERS.join(), project: 'shop', check: 'sleep 0.2', budget: 1000 };
  await discord.owner.command('create', team);
  // Members can read the counter, and need an approval to add to it.
  await discord.owner.command('settings', { read: dirname(counter) });

  const user = new BusyUser(discord, new Dice(seed));
  const saboteur = new Saboteur(world, new Dice(~seed), cluster);
  const answering = setInterval(() => user.answerCards(), USER_PACE_MS).unref();
  const assigning = setInterval(() => user.giveWork(), USER_PACE_MS);
  const stop = new AbortController();
  // A run that is told to end early still gets its audit.
  process.once('SIGTERM', () => stop.abort());
  await saboteur.strike(kills, stop.signal).finally(() => clearInterval(assigning));
  await drain(world);
  clearInterval(answering);

  const { botKills, startUpKills, claudeKills, faults, lapses } = saboteur.done;
  console.log(`kill -9: ${botKills} of the bot, ${startUpKills} more as it started, ${claudeKills} of Claude Code`);
  const { workerKills, valkeyKills, splits } = saboteur.done;
  const onWorkers = model.requests.filter(({ cwd }) => cwd?.includes('/worker/work/')).length;
  if (cluster) {
    console.log(`kill -9: ${workerKills} of a worker, ${valkeyKills} of Valkey; ${splits} splits`);
    console.log(`Workers made ${onWorkers} of ${model.requests.length} requests to the model`);
  }
  console.log(`Discord: ${faults} faults, ${lapses} lapses of every nonce\n`);
  return { world, machines: cluster?.machines ?? [], project, counter, accepted: user.accepted };
}

async function drain({ discord, model }: World): Promise<void> {
  const lastActivity = () => Math.max(...[discord, model].map(({ requests }) => requests.at(-1)?.at ?? 0));
  const deadline = Date.now() + DRAIN.longestMs;
  while (Date.now() < Math.min(deadline, lastActivity() + DRAIN.quietMs)) await sleep(DRAIN.pollMs);
}

/** Prints the table, and gives every miss. */
function judge(scene: Scene): string[] {
  const { discord, model } = scene.world;
  const findings = audit(scene);
  const row = (subject: string, ...cells: (string | number)[]) =>
    console.log(subject.padEnd(22) + cells.map((cell) => String(cell).padStart(10)).join(''));
  row('', 'checked', 'lost', 'repeated');
  for (const { subject, checked, lost, repeated } of findings) row(subject, checked, lost.length, repeated.length);

  const others = {
    orphans: orphans(scene),
    'git problems': damage(scene),
    'API violations': [...discord.violations, ...model.errors],
  };
  console.log();
  for (const [subject, misses] of Object.entries(others)) row(subject, misses.length);
  return [
    ...findings.flatMap(({ subject, lost, repeated }) => [
      ...lost.map((item) => `${subject}, lost: ${item}`),
      ...repeated.map((item) => `${subject}, repeated: ${item}`),
    ]),
    ...Object.entries(others).flatMap(([subject, misses]) => misses.map((item) => `${subject}: ${item}`)),
  ];
}

/** The seed fixes the choices but not the timing, so a miss may not come again. */
function keepEvidence(world: World): string {
  const folder = mkdtempSync(join(tmpdir(), 'chaos-'));
  writeFileSync(join(folder, 'report.txt'), (cluster ?? world).report());
  for (const name of ['teams', 'projects']) {
    cpSync(join(world.paths.home, '.claude', name), join(folder, name), { recursive: true });
  }
  return folder;
}

console.log(`${kills} kills, ${workers} workers, seed ${seed}`);
// With so few slots of its own, the bot has to use its workers.
const cluster = workers > 0 ? await startCluster({ env: { TEAMLEAD_MAX_RUNNING: '2' } }) : undefined;
const world = cluster?.world ?? (await startWorld());
const misses = await play(world, cluster)
  .then(judge)
  .catch((error: Error) => [`the run broke off: ${error.stack}`]);
try {
  console.log(`\n${misses.length} misses in ${Math.round(performance.now() / 1000)} s`);
  if (misses.length > 0) console.log([...misses, `The logs are in ${keepEvidence(world)}`].join('\n'));
  process.exitCode = misses.length > 0 ? 1 : 0;
} finally {
  await (cluster ?? world).close();
}
