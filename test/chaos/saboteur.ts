import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../src/system/errors.ts';
import { TIMING } from '../../src/workers/protocol.ts';
import type { Fault } from '../rig/discord/faults.ts';
import type { Cluster } from '../rig/workers/cluster.ts';
import type { World } from '../rig/world.ts';
import type { Dice } from '../simulation/dice.ts';

const LONGEST_MS = { work: 4000, afterWork: 300, startUp: 1200, downtime: 400, outage: 2000 };
const MOST_REQUESTS_BETWEEN_KILLS = 8;
/** Discord forgets a nonce after five minutes. */
const NONCE_LAPSE_MS = 6 * 60_000;

const FAULTS: [Fault, ...Fault[]] = [
  { status: 500 },
  { status: 502, times: 5 },
  { status: 502, afterStoring: true },
  { status: 502, afterStoring: true, times: 5 },
  { status: 'reset' },
  { status: 'reset', afterStoring: true },
  { retryAfter: 1 },
];
const TARGETS = [/^POST \S+messages/, /^POST \S+threads/, /^PATCH \/channels/, /^GET \/channels/, /^POST/] as const;

/** Kills the bot, its workers, Valkey and Claude Code, breaks Discord, and splits the network. */
export class Saboteur {
  readonly done = {
    botKills: 0,
    startUpKills: 0,
    claudeKills: 0,
    faults: 0,
    lapses: 0,
    workerKills: 0,
    valkeyKills: 0,
    splits: 0,
  };
  readonly #world: World;
  readonly #dice: Dice;
  readonly #cluster: Cluster | undefined;
  readonly #repairs: (() => void)[] = [];

  constructor(world: World, dice: Dice, cluster?: Cluster) {
    this.#cluster = cluster;
    this.#world = world;
    this.#dice = dice;
  }

  /** Leaves the bot running and Discord well. */
  async strike(kills: number, stop: AbortSignal): Promise<void> {
    for (let left = kills; left > 0 && !stop.aborted; left--) {
      await Promise.all([
        this.#letWork(),
        this.#dice.chance(50) && this.#breakDiscord(),
        this.#dice.chance(30) && this.#split(),
      ]);
      if (this.#cluster && this.#dice.chance(35)) {
        await this.#killWorkerOrValkey(this.#cluster);
        continue;
      }
      if (this.#dice.chance(60) && this.#killClaude()) continue;
      await this.#killBot();
      if (left > 1 && this.#dice.chance(25)) {
        await this.#killDuringStartUp();
        left--;
      }
      await this.#world.bot.start();
    }
    for (const repair of this.#repairs) repair();
  }

  /** Counted in the model's requests, so that work gets done between kills on a slow machine too. */
  async #letWork(): Promise<void> {
    const { requests, changes } = this.#world.model;
    const enough = requests.length + this.#dice.below(MOST_REQUESTS_BETWEEN_KILLS);
    await changes.within(LONGEST_MS.work, () => requests.length >= enough);
    await this.#pause(LONGEST_MS.afterWork);
  }

  #killClaude(): boolean {
    const { bot } = this.#world;
    const onWorkers = this.#cluster?.machines.flatMap(({ worker, pid }) =>
      worker.claudes().filter(({ parentPid }) => parentPid === pid()),
    );
    const victim = this.#dice.pick([
      ...bot.claudes().filter(({ parentPid }) => parentPid === bot.pid),
      ...(onWorkers ?? []),
    ]);
    if (!victim || !attempt(() => process.kill(victim.pid, 'SIGKILL'))) return false;
    this.done.claudeKills++;
    return true;
  }

  async #killWorkerOrValkey({ machines, valkey }: Cluster): Promise<void> {
    const machine = this.#dice.chance(70) && this.#dice.pick(machines);
    if (machine && !machine.worker.pid) throw new Error(`${machine.name} exited by itself (${machine.worker.exit})`);
    await (machine ? machine.worker : valkey).restart();
    this.done[machine ? 'workerKills' : 'valkeyKills']++;
  }

  /** Half of the splits outlast the worker's lease. */
  async #split(): Promise<void> {
    const machine = this.#dice.pick(this.#cluster?.machines ?? []);
    if (!machine) return;
    machine.network.cut();
    await this.#pause(LONGEST_MS.outage);
    if (this.#dice.chance(50)) await machine.worker.advance(TIMING.lease);
    machine.network.heal();
    this.done.splits++;
  }

  async #killBot(): Promise<void> {
    const { bot } = this.#world;
    if (!bot.pid) throw new Error(`The bot exited by itself (${bot.exit})`);
    await bot.kill();
    this.done.botKills++;
    await this.#pause(LONGEST_MS.downtime);
    if (!this.#dice.chance(30)) return;
    await this.#world.advance(NONCE_LAPSE_MS);
    this.done.lapses++;
  }

  async #killDuringStartUp(): Promise<void> {
    const { bot } = this.#world;
    const starting = bot.start().catch(() => undefined);
    await Promise.race([starting, this.#pause(LONGEST_MS.startUp)]);
    await bot.kill();
    await starting;
    this.done.startUpKills++;
  }

  async #breakDiscord(): Promise<void> {
    const { discord } = this.#world;
    this.done.faults++;
    await this.#dice.oneOf<unknown>(
      [8, () => this.#repairs.push(discord.fail(this.#dice.pick(TARGETS), this.#dice.pick(FAULTS)))],
      [1, discord.dropConnection],
      [1, () => this.#outage()],
    );
  }

  async #outage(): Promise<void> {
    this.#world.discord.goDown();
    await this.#pause(LONGEST_MS.outage);
    this.#world.discord.comeUp();
  }

  #pause(longestMs: number): Promise<void> {
    return sleep(this.#dice.below(longestMs));
  }
}
