import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // It needs the npm registry, so it has its own script.
    exclude: ['test/package/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A scenario runs the bot and several Claude Code processes against Discord's real three-second deadline.
    maxWorkers: 3,
    maxConcurrency: 2,
  },
});
