// What the way to another machine costs, and how many machines one bot can lead.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { DIST } from '../../rig/bot-process.ts';
import { report, write } from '../../rig/model/steps.ts';
import { type Cluster, startCluster } from '../../rig/workers/cluster.ts';
import { FINAL_WORDS, PROJECT_FILES, stamped } from '../contender.ts';
import { atMost, type Figure, type Row, timesFloor } from '../figure.ts';
import { postedAt, startCommand } from '../product.ts';
import { inTurns, median, medians, percentile, using } from '../sampling.ts';
import { buildWith, SYNTHETIC_VERSION } from '../synthetic-build.ts';

const SLOTS = 8;
/** About how often a real member's model answers. */
const STEP_MS = 10_000;
const DURATION_MS = 30_000;
const BETWEEN_ACTS_MS = 100;
const ROSTER = Array.from({ length: 20 }, (_, index) => `member-${index}`);
const TICKS_PER_SECOND = 100;

/** The floor is the same task on the bot's own machine. */
export const worker: Row = (runs) =>
  using(startCluster({ command: startCommand(DIST) }), async ({ world, addWorker }) => {
    const { owner } = world.discord;
    await addWorker('far', { command: [process.execPath, join(DIST, 'src/cli/main.js'), 'worker', '--name', 'far'] });
    const [own] = JSON.parse((await world.cli(['status', '--json'])).stdout).machines;
    world.project('shop', PROJECT_FILES);
    await owner.command('create', { name: 'web', project: 'shop' });
    let count = 0;
    const { value, floor } = await inTurns(2 * runs + 1, { value: 'far', floor: own.name }, async (machine) => {
      const task = `Do job ${++count}.`;
      const first = stamped(write('note.txt', 'Begun\n'));
      world.model.member(task, [first.step, report('done', FINAL_WORDS)]);
      const [finished, givenAt] = [postedAt(world, `#${count} done`), performance.now()];
      await Promise.all([owner.command('assign', { task, machine }), finished]);
      return (await first.askedAt) - givenAt;
    });
    const warm = medians({ value: value.slice(1), floor: floor.slice(1) }, Number);
    return [
      { measure: '`assign` to first model request, on a worker', unit: 'ms', ...warm, target: timesFloor(1.3) },
      { measure: '· The first, which sends the project', unit: 'ms', value: value[0], floor: floor[0] },
    ];
  });

export const workers: Row = () => underLoad(50);

export const workersLimit: Row = async () => [...(await underLoad(25)), ...(await underLoad(75))];

async function underLoad(count: number): Promise<Figure[]> {
  // These workers have no clones, so the bot would find none of their branches.
  const dist = await buildWith('src/workspace/transfer/bot/admit.ts', 'export const admit = async (...all) => all[2];');
  return using(startCluster({ command: startCommand(dist), env: { TEAMLEAD_MAX_RUNNING: '0' } }), async (cluster) => {
    const { world, valkey } = cluster;
    const { owner } = world.discord;
    await using synthetic = startSynthetic(cluster, count);
    const teams = Array.from({ length: (count * SLOTS) / ROSTER.length }, (_, index) => `team-${index}`);
    for (const team of teams) {
      await owner.command(
        'create',
        { name: team, members: ROSTER.join() },
        { channel: world.discord.addChannel(team) },
      );
      for (const member of ROSTER) await owner.command('assign', { task: 'Keep working', member, team });
    }
    synthetic.setToWork();
    const logs = () => teams.flatMap((team) => ROSTER.map((member) => world.memberLog(team, member)));
    await delay(STEP_MS);
    await world.eventually(() => logs().every((log) => log.includes('Bash: step')));

    const read = () => [logs().join('').split('Bash: step').length, ...[world.bot.pid, valkey.pid()].map(cpuSeconds)];
    const [before, startedAt] = [read(), performance.now()];
    const acks: number[] = [];
    for (let act = 0; performance.now() - startedAt < DURATION_MS; act++) {
      const team = teams[act % teams.length];
      const answer =
        act % 2 ? owner.command('status', { team }) : owner.command('settings', { team, budget: 30 + act });
      acks.push((await answer).ackMs);
      await delay(BETWEEN_ACTS_MS);
    }
    const seconds = (performance.now() - startedAt) / 1000;
    const [steps, botCpu, valkeyCpu] = read().map((after, index) => (after - before[index]) / seconds);
    const measure = `${count} workers, ${count * SLOTS} tasks: acknowledging a command, p99`;
    return [
      { measure, unit: 'ms', value: percentile(acks, 0.99), target: atMost(100) },
      { measure: '· Median', unit: 'ms', value: median(acks) },
      { measure: "· Members' steps a second", unit: '', value: steps, floor: (count * SLOTS * 1000) / STEP_MS },
      { measure: "· The bot's share of one core", unit: '%', value: 100 * botCpu },
      { measure: '· Its processor time for each step', unit: 'ms', value: (1000 * botCpu) / steps },
      { measure: "· Valkey's share", unit: '%', value: 100 * valkeyCpu },
      { measure: '· Workers called silent', unit: '', value: world.bot.log.split('is silent').length - 1 },
    ];
  });
}

function startSynthetic({ valkey }: Cluster, count: number) {
  const args = [join(import.meta.dirname, '../synthetic-workers.ts'), SYNTHETIC_VERSION, count, SLOTS, STEP_MS];
  const env = { TEAMLEAD_QUEUE_URL: valkey.url };
  const running = execa(process.execPath, args.map(String), {
    env,
    extendEnv: false,
    stderr: 'inherit',
    reject: false,
  });
  return {
    setToWork: () => running.stdin.end(),
    async [Symbol.asyncDispose]() {
      running.kill('SIGKILL');
      await running;
    },
  };
}

function cpuSeconds(pid: number | undefined) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ').slice(11);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}
