// Shows that the simulation has teeth: `node test/simulation/planted-bugs.ts`.
// It plants each bug in a scratch copy of the source, and fails unless the simulation catches every one.
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { BUGS, type Bug } from './bugs.ts';

const MOST_HISTORIES = 10_000;
const root = fileURLToPath(new URL('../..', import.meta.url));
const copy = await mkdtemp(join(tmpdir(), 'teamlead-planted-'));

try {
  for (const path of ['package.json', 'src', 'test/simulation']) {
    await cp(join(root, path), join(copy, path), { recursive: true });
  }
  await symlink(join(root, 'node_modules'), join(copy, 'node_modules'));

  console.log('| Planted bug | Caught in history | Invariant broken |\n|---|---|---|');
  for (const bug of BUGS) {
    const output = await simulateWith(bug);
    const history = /Property failed after (\d+) tests/.exec(output)?.[1];
    const invariant = /Broken: (.*)/.exec(output)?.[1] ?? /Caused by: (.*)/.exec(output)?.[1];
    console.log(`| ${bug.name} | ${history ?? 'NOT CAUGHT'} | ${invariant ?? ''} |`);
    if (!history) process.exitCode = 1;
  }
} finally {
  await rm(copy, { recursive: true });
}

async function simulateWith({ name, file, right, wrong }: Bug): Promise<string> {
  const path = join(copy, file);
  const source = await readFile(path, 'utf8');
  const parts = source.split(right);
  if (parts.length !== 2) throw new Error(`"${name}" no longer fits ${file}. Bring it up to date in bugs.ts.`);

  await writeFile(path, parts.join(wrong));
  const env = { SIMULATION_RUNS: String(MOST_HISTORIES), NO_COLOR: '1' };
  const { all } = await execa('vitest', ['run'], { cwd: copy, env, preferLocal: true, all: true, reject: false });
  await writeFile(path, source);
  return all;
}
