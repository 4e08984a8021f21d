// What a test file imports: vitest's `test` with the rig's fixtures, and the words for the model's scripts.
import { test as base } from 'vitest';
import { sandboxWorks } from './sandbox.ts';
import { startWorld, type World, type WorldOptions } from './world.ts';

export * from './model/steps.ts';
export { sandboxWorks, type World, type WorldOptions };

interface Fixtures {
  /** Starts a world that ends with the test, and fails it if the bot broke one of Discord's rules. */
  setUp: (options?: WorldOptions) => Promise<World>;
  /** A world with the default options. */
  world: World;
}

export const test = base.extend<Fixtures>({
  async setUp({ onTestFailed }, use) {
    const worlds: World[] = [];
    onTestFailed(() => {
      for (const world of worlds) console.error(world.report());
    });
    await use(async (options) => {
      const world = await startWorld(options);
      worlds.push(world);
      return world;
    });
    await Promise.all(worlds.map((world) => world.close()));
    const problems = worlds.flatMap(({ discord, model }) => [...discord.violations, ...model.errors]);
    if (problems.length) throw new Error(`The stand-ins object:\n${problems.join('\n')}`);
  },
  world: async ({ setUp }, use) => use(await setUp()),
});

/** `test`, skipped where the sandbox cannot run. CI never skips, so that a broken runner cannot pass unseen. */
export const needsSandbox = test.extend<{ sandbox: undefined }>({
  sandbox: [
    async ({ skip }, use) => {
      skip(!sandboxWorks && !process.env.CI, 'needs bubblewrap, socat and user namespaces');
      await use(undefined);
    },
    { auto: true },
  ],
});
