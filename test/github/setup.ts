import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from 'vitest';
import { createGitHub, type GitHub } from '../../src/github/github.ts';
import { systemClock } from '../../src/system/clock.ts';
import { createSecrets } from '../../src/system/secrets.ts';
import { type GitHubStandIn, startGitHub } from '../rig/github/index.ts';
import type { Pull } from '../rig/github/issue.ts';
import type { Repo } from '../rig/github/repo.ts';

interface Fixtures {
  github: GitHubStandIn;
  home: string;
  client: GitHub;
  repo: Repo;
  /** From the branch `fix` of `repo`. */
  pull: Pull;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
  async github({}, use) {
    await using github = await startGitHub();
    await use(github);
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async home({}, use) {
    using folder = mkdtempDisposableSync(join(tmpdir(), 'home-'));
    await use(folder.path);
  },
  async client({ github: { env, now }, home }, use) {
    const clock = { ...systemClock, now };
    await use(createGitHub({ env, home, apiUrl: env.GITHUB_API_URL, secrets: createSecrets(), clock }));
  },
  async repo({ github }, use) {
    await use(github.createRepo());
  },
  async pull({ repo }, use) {
    repo.commit('fix', { 'README.md': 'Fixed\n' });
    await use(repo.openPull({ title: 'Fix it', branch: 'fix' }));
  },
});
