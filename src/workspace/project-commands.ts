import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { attempt } from '../system/errors.ts';

const TARGETS = ['test', 'check', 'verify', 'ci', 'lint', 'typecheck', 'build'];

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

const BY_FILE = {
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test ./...',
  'uv.lock': 'uv run pytest',
  'pyproject.toml': 'pytest',
  'pytest.ini': 'pytest',
  'tox.ini': 'tox',
  'pom.xml': 'mvn test',
  gradlew: './gradlew test',
  '.rspec': 'bundle exec rspec',
  Rakefile: 'bundle exec rake test',
  'mix.exs': 'mix test',
  'Package.swift': 'swift test',
};

const manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** Commands that would make a good `check`, the likeliest first, going by the files at the project's root. */
export function suggestChecks(project: string): string[] {
  const read = (name: string): string => attempt(() => readFileSync(join(project, name), 'utf8')) ?? '';
  const present = (table: Record<string, string>): string[] =>
    Object.entries(table).flatMap(([name, value]) => (existsSync(join(project, name)) ? [value] : []));
  const recipes = (tool: string, file: string): string[] =>
    TARGETS.filter((target) => new RegExp(`^${target} *:(?!=)`, 'm').test(read(file))).map(
      (target) => `${tool} ${target}`,
    );

  const [runner = 'npm'] = present(LOCK_FILES);
  const scripts = attempt(() => manifest.parse(JSON.parse(read('package.json'))).scripts) ?? {};
  const scripted = TARGETS.filter((name) => scripts[name] && !scripts[name].includes('no test specified')).map(
    (name) => (name === 'test' && runner !== 'bun' ? `${runner} test` : `${runner} run ${name}`),
  );
  return [
    ...new Set([...scripted, ...recipes('make', 'Makefile'), ...recipes('just', 'justfile'), ...present(BY_FILE)]),
  ];
}
