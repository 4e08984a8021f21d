import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { bash, needsSandbox, report } from '../rig/setup.ts';
import { access, background, read, stage } from '../scenarios/stage.ts';

needsSandbox("the owner opens folders and variables by name, but never the bot's own", async ({ setUp }) => {
  const world = await setUp({ env: { SERVICE_KEY: 'made-up-service-key', UNNAMED: 'PRIVATE' }, start: false });
  const { home, data, run } = world.paths;
  world.env.COPY_OF_KEY = world.model.apiKey;
  await world.bot.start();
  writeFiles(home, { 'datasets/rows.csv': 'rows', 'datasets/.env': 'PRIVATE', 'papers/a.txt': 'paper' });
  writeFiles(home, { '.claude/history.jsonl': 'PRIVATE' });
  const library = world.project('library', { 'api.md': 'api' });
  const both = `${home}/datasets/rows.csv ${library.path}/api.md`;
  const team = await stage(world, { files: { 'a.txt': 'a' }, check: `cat ${both} && test "$MODE" -a "$SERVICE_KEY"` });

  const refusalOf = async (settings: Record<string, string>) => (await team.me.command('settings', settings)).content;
  for (const folder of [data, run, '~', '~/.claude']) {
    expect(await refusalOf({ read: folder })).toContain('cannot be opened');
  }
  for (const env of ['DISCORD_TOKEN', 'ANTHROPIC_API_KEY', 'COPY_OF_KEY']) {
    expect(await refusalOf({ env })).toContain('members never get');
  }
  await team.me.command('settings', { read: '~/datasets, library', env: 'SERVICE_KEY, MODE=test' });
  await team.me.command('create', { name: 'next', members: 'dan', project: 'shop' });
  expect((await team.me.command('settings', { team: 'next' })).content).toMatch(/datasets[\s\S]*SERVICE_KEY/);

  const paper = join(home, 'papers/a.txt');
  const steps = [
    bash(`cat ${both} ~/datasets/rows.csv; echo " $MODE $SERVICE_KEY $UNNAMED."`),
    bash(`cat ${home}/datasets/.env; touch ${home}/datasets/new`),
    [read(paper), bash(`cat ${paper}`)],
    access({ path: data }),
    background('sleep 600'),
    access({ path: '~/papers' }),
    read(paper),
    report('done', 'The key is made-up-service-key.'),
  ];
  await team.assign('Read on', steps, { team: 'web' });
  const card = await team.card('Approve', 'papers');
  expect(card.content).toMatch(/The tests need it[\s\S]*ends its background jobs/);
  await team.me.tap(card, 'Approve');
  const outcome = await team.outcome(1);
  expect(outcome.content).toContain('check passed');

  const [opened, written, hidden, closed] = team.resultsOf('Read on');
  expect(opened).toBe('rowsapirows test made-up-service-key .');
  expect(written).toMatch(/Read-only file system|not permitted/);
  expect(hidden?.match(/ask for its folder with `access`/g)).toHaveLength(2);
  expect(closed).toContain('no approval opens');
  const last = team.requestsOf('Read on').at(-1);
  expect(last).toMatchObject({ lastResult: '1\tpaper', text: expect.stringContaining('<jobs>\nsleep 600') });
  expect(last?.text).not.toContain('PRIVATE');
  await team.me.tap(outcome, 'Details');
  await world.discord.message('The key is [masked]', { channel: await team.thread(1) });
  expect(world.discord.transcript() + world.memberLog('web', 'ann')).not.toContain('made-up-service-key');
});
