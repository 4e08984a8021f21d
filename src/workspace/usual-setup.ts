import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRealFolder } from './files.ts';

const VENV = 'python3 -m venv --system-site-packages .venv && .venv/bin/pip install';
const REQUIREMENTS = ['', '-dev', '_dev', '-test', '_test'].map((suffix) => `requirements${suffix}.txt`);

/** For each ecosystem, the files that call for an install. The first that is there counts. */
const INSTALLS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    '.yarnrc.yml': 'yarn install --immutable',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'package-lock.json': 'npm ci',
    'npm-shrinkwrap.json': 'npm ci',
    'package.json': 'npm install --no-package-lock',
  },
  { 'uv.lock': 'uv sync --frozen', 'poetry.lock': 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install' },
  { Gemfile: 'bundle config set --local path vendor/bundle && bundle install' },
  { 'Cargo.lock': 'cargo fetch --locked', 'Cargo.toml': 'cargo fetch' },
  { 'go.sum': 'go mod download' },
];

/** The install that a project's lock files call for: at its root, and in a folder that its check names. */
export function usualSetup(project: string, check = ''): string | undefined {
  const words = new Set(check.match(/(?<=(?:^|[\s=])(?:\.\/)?)\w[\w/-]*/g));
  const atRoot = installsIn(project);
  const inFolders = [...words]
    .filter((word) => isRealFolder(project, word.replace(/\/$/, '')))
    .flatMap((folder) => {
      // A workspace's packages are installed from its root.
      const own = installsIn(join(project, folder)).filter((command, kind) => command && !atRoot[kind]);
      return own.map((command) => `(cd ${folder} && ${command})`);
    });
  return [...atRoot, ...inFolders].filter(Boolean).join(' && ') || undefined;
}

/** One entry for each ecosystem. */
function installsIn(folder: string): (string | undefined)[] {
  const has = (file: string): boolean => existsSync(join(folder, file));
  const [node, python, ...others] = INSTALLS.map((files) => Object.entries(files).find(([file]) => has(file))?.[1]);
  const requirements = REQUIREMENTS.filter(has).map((file) => ` -r ${file}`);
  return [node, python ?? (requirements.length > 0 ? VENV + requirements.join('') : undefined), ...others];
}
