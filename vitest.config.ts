import { defineConfig } from 'vitest/config';

const FOLDERS = {
  bot: 'test/{scenarios,cli,rig}/**/*.test.ts',
  core: 'test/{core,simulation}/**/*.test.ts',
  demo: 'test/demo/**/*.test.ts',
  long: 'test/long/**/*.test.ts',
  real: 'test/real/**/*.test.ts',
  workers: 'test/workers/real/**/*.test.ts',
  package: 'test/package/**/*.test.ts',
};

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A scenario runs the bot and several Claude Code processes against Discord's real three-second deadline.
    maxWorkers: 3,
    maxConcurrency: 2,
    // A worker loads the rig once and keeps its bot from one file to the next. So no test may use `vi.mock`.
    isolate: false,
    // They start in the order of their names, so the short files fill the gaps that the long ones leave.
    projects: [
      { extends: true, test: { name: 'bot', include: [FOLDERS.bot] } },
      { extends: true, test: { name: 'core', include: [FOLDERS.core] } },
      { extends: true, test: { name: 'demo', include: [FOLDERS.demo] } },
      { extends: true, test: { name: 'long', include: [FOLDERS.long] } },
      { extends: true, test: { name: 'real', include: [FOLDERS.real], testTimeout: 180_000 } },
      { extends: true, test: { name: 'workers', include: [FOLDERS.workers] } },
      { extends: true, test: { name: 'package', include: [FOLDERS.package], testTimeout: 600_000 } },
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: Object.values(FOLDERS) } },
    ],
  },
});
