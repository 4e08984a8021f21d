import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { serve } from '../rig/serve.ts';
import { bash, test } from '../rig/setup.ts';
import { access, background, done, held, stage } from '../scenarios/stage.ts';

/** Debian keeps the server's programs off the PATH. */
const [PROGRAMS = ''] = globSync('/usr/lib/postgresql/*/bin');
const NOBODY = 65_534;

/** The owner's database, on a free port and on a unix socket in `data`. */
async function startPostgres() {
  const data = mkdtempSync(join(tmpdir(), 'postgres-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(data, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    execa(join(PROGRAMS, program), ['-D', data, ...args], { cwd: '/', env: { LC_ALL: 'C' }, ...user });

  const free = await serve(async () => new Response());
  await free.close();
  const port = Number(new URL(free.url).port);
  await run('initdb', '--no-sync', '--auth=trust', '--username=owner');
  await run('pg_ctl', '-l', `${data}/log`, '-o', `-F -p ${port} -k ${data}`, 'start');
  onTestFinished(async () => void (await run('pg_ctl', '-m', 'immediate', 'stop')));
  const query = (host = 'localhost') => `psql -h ${host} -p ${port} -U owner postgres -Atc 'select 6 * 7'`;
  return { port, data, query };
}

test("the owner's PostgreSQL is closed until a tap or a setting opens it, to the member and its check", async ({
  world,
}) => {
  const { port, data, query } = await startPostgres();
  const team = await stage(world, { files: { 'a.txt': 'a' }, check: query() });
  const ask = access({ port });
  const steps = [background('sleep 600'), bash(query()), ask, bash(query()), bash(query(data)), bash('pgrep -a sleep')];
  await team.assign('Query once', [...steps, done]);
  await team.tap('Approve', new RegExp(`${port}[^]*The tests need it`));
  expect((await team.outcome(1)).content).toContain('check passed');
  const [, refused, , answered, bySocket, jobs] = team.resultsOf('Query once');
  expect(refused).toMatch(/Connection refused[\s\S]*ask for its port with `access`/);
  expect(answered).toBe('42');
  expect(bySocket).toContain('No such file');
  expect(jobs).toContain('sleep 600');

  await team.assign('Query again', [ask, bash(query()), held(done).step]);
  await team.tap('Deny');
  await team.heard('Query again', /denied[\s\S]*Connection refused/);
  await team.me.command('cancel', { task: '2' });

  await team.me.command('settings', { ports: `${port}` });
  await team.assign('Query freely', [bash(query()), done]);
  expect((await team.outcome(3)).content).toContain('check passed');
  expect(team.resultsOf('Query freely')).toEqual(['42']);
});
