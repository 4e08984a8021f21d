import { defineConfig } from 'vitest/config';

const CORE = ['test/{core,team,simulation}/**/*.test.ts'];
const DEMO = ['test/demo/*.test.ts'];
const PACKAGE = ['test/package/*.test.ts'];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A scenario runs the bot and several Claude Code processes against Discord's real three-second deadline.
    maxWorkers: 3,
    maxConcurrency: 2,
    projects: [
      { extends: true, test: { name: 'core', include: CORE } },
      {
        extends: true,
        test: { name: 'bot', include: ['test/**/*.test.ts'], exclude: [...CORE, ...DEMO, ...PACKAGE] },
      },
      { extends: true, test: { name: 'demo', include: DEMO } },
      { extends: true, test: { name: 'package', include: PACKAGE, testTimeout: 600_000 } },
    ],
  },
});
