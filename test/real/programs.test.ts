import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pick } from '../../src/system/environment.ts';
import { registrySettings } from '../dogfood/registry.ts';
import { writeFiles } from '../rig/project.ts';
import { bash, test, write } from '../rig/setup.ts';
import { done, read, stage } from '../scenarios/stage.ts';

const INSTALLS_MS = 150_000;

const POOL = `import multiprocessing as m
if __name__ == '__main__':
    with m.Manager() as manager, m.Pool(1) as pool: print(manager.list(pool.map(abs, [-1, -2])))
`;

test('tsx, Prettier and multiprocessing work for a member and in its check, with no tap', async ({ setUp }) => {
  const world = await setUp({ start: false, env: pick(process.env, /^(NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i) });
  writeFiles(world.paths.home, { '.npmrc': `${registrySettings()}audit=false\n` });
  await world.bot.start();
  const manifest = {
    scripts: { test: 'tsx sum.ts && prettier --check .' },
    devDependencies: { prettier: '3', tsx: '4' },
  };
  const files = {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'pool.py': POOL,
    '.gitignore': 'node_modules',
  };
  const check = 'npm test && /usr/bin/python3 pool.py';
  const team = await stage(world, { files, check });
  await team.me.command('settings', { setup: 'npm install --no-package-lock' });
  await team.assign('Add up', [
    write('sum.ts', 'const sum: number = 6 * 7;\nconsole.log("sum", sum);\n'),
    bash(check),
    bash('git add --all && git status --short'),
    done,
  ]);

  expect((await team.outcome(1, INSTALLS_MS)).content).toContain('check passed');
  const [, tested, status] = team.resultsOf('Add up');
  expect(tested).toMatch(/sum 42[\s\S]*All matched files use Prettier[\s\S]*\[1, 2]$/);
  expect(status).toBe('A  sum.ts');
  expect(world.discord.notifications()).toHaveLength(1);
});

test('a Node.js in the home folder runs with no setting, while the rest of that folder is hidden', async ({
  setUp,
}) => {
  const world = await setUp({ start: false });
  const { home } = world.paths;
  const version = join(home, '.nvm/versions/node/v26');
  writeFiles(version, { 'etc/npmrc': '//npm.test/:_authToken=PRIVATE' });
  writeFiles(home, {
    'notes.txt': 'PRIVATE',
    '.local/bin/greet': '#!/usr/bin/env node\nconsole.log(process.execPath)',
  });
  await cp(process.execPath, join(version, 'bin/node'));
  world.env.PATH = [join(version, 'bin'), join(home, '.local/bin'), world.env.PATH].join(':');
  await world.bot.start();

  const team = await stage(world, { files: { 'a.txt': 'a' }, check: 'greet | grep nvm' });
  const hidden = [join(home, 'notes.txt'), join(version, 'etc/npmrc')];
  await team.assign('Greet', [bash('greet'), bash(`cat ${hidden.join(' ')}`), hidden.map(read), done]);
  expect((await team.outcome(1)).content).toContain('check passed');
  expect(team.resultsOf('Greet')[0]).toBe(join(version, 'bin/node'));
  expect(team.requestsOf('Greet').at(-1)?.text).not.toContain('PRIVATE');
});
