import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { bash, needsSandbox, test, type World } from '../rig/setup.ts';
import { done, stage } from '../scenarios/stage.ts';

const CHECKOUT = join(import.meta.dirname, '../..');
const read = (file: string) => readFileSync(join(CHECKOUT, file), 'utf8');

/** Each installs into `prefix`, and gives the folder that holds the binary. */
const INSTALLS = {
  async 'npm pack'(prefix: string) {
    const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', prefix], { cwd: CHECKOUT });
    await execa('npm', ['install', '--global', '--prefer-offline', '--prefix', prefix, join(prefix, stdout)]);
    return join(prefix, 'bin');
  },
  /** This one gets the last commit, not the working files. */
  async 'a git URL'(prefix: string) {
    await execa('npm', ['install', '--prefer-offline', '--prefix', prefix, `git+${pathToFileURL(CHECKOUT)}`]);
    return join(prefix, 'node_modules/.bin');
  },
};

needsSandbox.for(Object.entries(INSTALLS))(
  'installed from %s, it takes a task to a merge',
  async ([, install], { setUp }) => {
    const world = await setUp({ start: false, command: ['teamlead', 'start'] });
    const prefix = join(world.paths.root, 'installed');
    mkdirSync(prefix);
    const binaries = await install(prefix);
    world.env.PATH = `${binaries}:${world.env.PATH}`;
    await world.bot.start();

    const team = await stage(world, { files: { 'README.md': '# Shop' }, check: 'test -s greeting.txt' });
    await team.assign('Greet', [bash('echo hello > greeting.txt'), done]);
    await team.tap('Merge');
    await world.eventually(() => team.project.git('ls-tree', '--name-only', 'main').includes('greeting.txt'));

    expect(await teamlead(world, '--version')).toBe(JSON.parse(read('package.json')).version);
    expect(await teamlead(world, 'status')).toContain('1 done');
    await world.bot.stop();
    expect(world.bot.exit).toBe(0);
  },
);

test('the lock file names no registry, so that it installs from any', () => {
  expect(read('package-lock.json')).not.toContain('"resolved"');
});

async function teamlead({ env, paths }: World, argument: string) {
  return (await execa('teamlead', [argument], { cwd: paths.run, env, extendEnv: false })).stdout;
}
