import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { startWorld, type World } from './world.ts';

/** Longer than the time in which the bot notifies a user only once. */
const BETWEEN_TESTS_MS = 2 * 60_000;

/** Lends out worlds with the default options, one test at a time, so that a bot is not started for every test. */
export class WorldPool {
  readonly #idle: World[] = [];
  readonly #firstEnv = new WeakMap<World, NodeJS.ProcessEnv>();

  async take() {
    const world = this.#idle.pop() ?? (await startWorld());
    this.#firstEnv.getOrInsert(world, { ...world.env });
    return world;
  }

  /** Resets the world for the next test, or closes it if the last one left a mark on the bot as a whole. */
  async giveBack(world: World) {
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.defer(world.close);
    if (!this.#isReusable(world)) return;
    await removeWork(world);
    // The test is about to fail, and its report needs the evidence.
    if (world.violations().length) return;
    await forget(world);
    cleanUp.move();
    this.#idle.push(world);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#idle.splice(0).map((world) => world.close()));
  }

  #isReusable(world: World) {
    const { bot, discord, model, env } = world;
    const hasSameSettings = isDeepStrictEqual(env, this.#firstEnv.get(world));
    return bot.pid && discord.connected() && !discord.isDisturbed() && !model.hasFailed && hasSameSettings;
  }
}

/** Everything goes through the owner's commands, so the product needs no way in for tests. */
async function removeWork(world: World) {
  const { owner } = world.discord;
  const teams = async () => (await owner.autocomplete('delete', {}, 'team')).choices ?? [];

  // The bot remembers a project's settings beyond the team that made them.
  for (const [index, project] of readdirSync(world.paths.projects).entries()) {
    const team = `reset-${index}`;
    await owner.command('create', { name: team, members: 'ann', project });
    await owner.command('settings', {
      team,
      check: 'none',
      setup: 'none',
      copy: 'none',
      ports: 'none',
      read: 'none',
      env: 'none',
      base: 'none',
    });
  }
  for (const { value } of await teams()) await owner.command('delete', { team: value, force: true });
  await world.eventually(
    async () => !(await teams()).length,
    () => 'the teams to be deleted',
  );
  await world.processesGone();
}

async function forget(world: World) {
  const { bot, discord, model, paths } = world;
  for (const folder of [paths.home, paths.projects]) removeFrom(folder);
  removeFrom(paths.run, ['.env']);
  removeFrom(paths.root, ['home', 'projects', 'data', 'run']);
  removeFrom(join(paths.data, 'uploads'));
  await world.advance(BETWEEN_TESTS_MS);
  discord.reset();
  model.reset();
  bot.log = '';
}

function removeFrom(folder: string, kept: string[] = []) {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (kept.includes(name)) continue;
    // `rmSync` stops without an error if a file vanishes under it, such as the lock of a deleted team's last git command.
    while (existsSync(join(folder, name))) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  }
}
