import { expect } from 'vitest';
import { bash, report, test } from '../rig/setup.ts';
import { background, done, held, read, stage } from '../scenarios/stage.ts';

const SERVER = `node -e "http.createServer((q, r) => { console.log(q.headers['user-agent']); r.end(process.cwd()) }).listen(3000)" > /tmp/visits`;
const FETCH = 'until curl -fs localhost:3000; do sleep 0.05; done';
const CHROMIUM = [
  'chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync',
  '--disable-background-networking --disable-component-update',
  process.getuid?.() === 0 ? '--no-sandbox' : '',
].join(' ');

test("Chromium's picture of a dev server reaches the outcome, while another task uses the same port", async ({
  world,
}) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  const finish = held(done);
  await team.assign('Serve too', [background(SERVER), bash(FETCH), finish.step]);
  await team.heard('Serve too', /Started in the background[\s\S]*workspace$/m);
  await team.assign('Show the page', [
    background(SERVER),
    bash(FETCH),
    bash(`${CHROMIUM} --window-size=320,200 --screenshot=/tmp/page.png http://localhost:3000 && cat /tmp/visits`),
    read('/tmp/page.png'),
    report('done', 'Here is the page.', ['/tmp/page.png']),
  ]);

  const { files } = await team.outcome(2);
  expect(files.map(({ name }) => name)).toEqual(['page.png']);
  const picture = Buffer.from(files[0].data);
  expect([picture.toString('latin1', 1, 4), picture.readUInt32BE(16)]).toEqual(['PNG', 320]);
  expect(team.resultsOf('Show the page')[2]).toContain('HeadlessChrome');
  expect(JSON.stringify(team.requestsOf('Show the page').at(-1)?.body)).toContain('"media_type":"image/png"');
  expect(world.discord.notifications()).toHaveLength(1);

  finish.open();
  await team.outcome(1);
  for (const task of ['Serve too', 'Show the page']) {
    expect(team.resultsOf(task)[1]).toBe(await team.workspaceOf(task));
  }
  await world.processesGone();
});
