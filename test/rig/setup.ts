// What a test file imports: vitest's `test` with the rig's fixtures, and the words for the model's scripts.
import { test as base } from 'vitest';
import { sandboxWorks } from './sandbox.ts';
import { startWorld, type World, type WorldOptions } from './world.ts';
import { WorldPool } from './world-pool.ts';

export * from './model/steps.ts';
export { sandboxWorks, type World, type WorldOptions };

interface Fixtures {
  /** Starts a world of the test's own, for other options or a bot that has never run. */
  setUp: (options?: WorldOptions) => Promise<World>;
  /**
   * A world with the default options and no teams. Its bot may have served earlier tests, and a test may do anything
   * to it: one that cannot be reset is not used again.
   */
  world: World;
  pool: WorldPool;
}

export const test = base.extend<Fixtures>({
  pool: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      await using pool = new WorldPool();
      await use(pool);
    },
    { scope: 'worker' },
  ],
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
    for (const world of worlds) assertNoViolations(world);
  },
  async world({ pool, task, onTestFailed }, use) {
    const world = await pool.take();
    onTestFailed(() => console.error(world.report()));
    await use(world);
    await (task.result?.state === 'fail' ? world.close() : pool.giveBack(world));
    assertNoViolations(world);
  },
});

/** `test`, skipped where the sandbox cannot run. CI never skips, so that a broken runner cannot pass unseen. */
export const needsSandbox = test.extend<{ sandbox: undefined }>({
  sandbox: [
    async ({ skip }, use) => {
      skip(!sandboxWorks && !process.env.CI, 'needs bubblewrap and user namespaces');
      await use(undefined);
    },
    { auto: true },
  ],
});

function assertNoViolations(world: World) {
  const problems = world.violations();
  if (problems.length) throw new Error(`The stand-ins object:\n${problems.join('\n')}`);
}
