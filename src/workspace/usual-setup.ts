import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Most other ecosystems fetch what they need when their tests are run. */
const BY_FILE = {
  'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
  'yarn.lock': 'yarn install --frozen-lockfile',
  'bun.lock': 'bun install --frozen-lockfile',
  'bun.lockb': 'bun install --frozen-lockfile',
  'package-lock.json': 'npm ci',
  'package.json': 'npm install --no-package-lock',
};

/** What a member would have run to make a check work, for a fresh clone that has no member and no `setup`. */
export function usualSetup(workspace: string): string | undefined {
  return Object.entries(BY_FILE).find(([file]) => existsSync(join(workspace, file)))?.[1];
}
