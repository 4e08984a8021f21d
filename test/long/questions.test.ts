import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bash, needsSandbox, report, test, tool, write } from '../rig/setup.ts';
import { ask, done, held, MINUTE, stage } from '../scenarios/stage.ts';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const readAttachment = ({ text }: { text: string }) =>
  tool('Read', { file_path: [...text.matchAll(/Attached:\n(.+)/g)].at(-1)?.[1] });

test('a question that the lead passes on is put to the user, survives a restart, and is not asked twice', async ({
  world,
}) => {
  const team = await stage(world);
  await team.assign('Pick a store', [ask('Which database?', ['Postgres', 'SQLite']), done]);
  const card = await team.card('SQLite');
  expect(card).toMatchObject({ notifies: true, buttons: ['Postgres', 'SQLite', 'Reply'] });

  await world.advance(MINUTE + 1);
  await world.processesGone();
  await world.bot.restart();
  await team.me.tap(card, 'SQLite');
  await team.heard('Pick a store', /user answers:\s+<answer>\s+SQLite/);
  await team.outcome(1);

  world.model.lead('The user answered: SQLite', [tool('mcp__lead__answer', { text: 'SQLite, as before.' })]);
  await team.assign('Add a table', [ask('What is our database?'), done]);
  await team.outcome(2);
  expect(team.requestsOf('Add a table').at(-1)?.lastResult).toContain('SQLite, as before.');
  expect(world.discord.notifications().filter(({ content }) => content.includes('asks'))).toHaveLength(1);
});

test("Claude Code's own question tool is routed the same way, and a message in the thread answers it", async ({
  world,
}) => {
  const team = await stage(world);
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
  await team.assign('Paint', [
    tool('AskUserQuestion', {
      questions: [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }],
    }),
    done,
  ]);
  expect((await team.card('Blue')).content).toContain('Which colour?');

  team.me.write(await team.thread(1), 'Green, actually');
  await team.outcome(1);
  expect(team.requestsOf('Paint').at(-1)?.lastResult).toContain('Green, actually');
});

needsSandbox('with plan-first, nothing can be edited until the user approves the plan', async ({ world }) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  const steps = [
    write('early.txt', 'x'),
    bash('touch sly.txt; cat a.txt'),
    tool('mcp__team__propose', { plan: 'Rewrite everything.' }),
    tool('ExitPlanMode', { plan: 'Add one file.' }),
    bash('touch late.txt'),
    done,
  ];
  await team.assign('Think first', steps, { 'plan-first': true });

  await team.me.reply(await team.card('Approve', 'Rewrite everything.'), 'Smaller, please');
  await team.tap('Approve', 'Add one file.');
  await team.outcome(1);
  expect(team.requestsOf('Think first')[3].text).toContain('Smaller, please');
  expect(team.project.git('ls-tree', '--name-only', 'team/web/1')).toBe('a.txt\nlate.txt');
});

test('a blocked task is a decision, and a reply takes it on', async ({ world }) => {
  const team = await stage(world);
  const blocked = report('blocked', 'I need the endpoint.', ['tried.log', 'https://example.com/404']);
  await team.assign('Call the API', [write('tried.log', '404'), blocked, done]);
  const card = await team.card('Retry', 'I need the endpoint.');
  expect(card.content).toContain('https://example.com/404');
  expect(card.files.map(({ name }) => name)).toEqual(['tried.log']);
  await team.me.reply(card, 'It is /v2/orders');
  await team.outcome(1);
  expect(team.requestsOf('Call the API').at(-1)?.text).toContain('It is /v2/orders');
});

test('a message that arrives as the member finishes is read before the task can end', async ({ world }) => {
  const team = await stage(world);
  const end = held(done);
  await team.assign('Hurry', [end.step, report('done', 'With the footer too.')]);
  await team.heard('Hurry', '');

  await team.me.command('say', { member: 'ann', text: 'Add a footer' });
  end.open();
  await team.outcome(1);
  expect(
    team
      .requestsOf('Hurry')
      .at(-1)
      ?.text.match(/Add a footer/g),
  ).toHaveLength(1);
  expect(team.leadRequests()[0].text).toContain('With the footer too.');
});

test('attachments reach the member, and a finished task reopens with its conversation and its work', async ({
  world,
}) => {
  const team = await stage(world, { files: { 'a.txt': 'a' } });
  const steps = [
    readAttachment,
    write('page.html', 'v1'),
    done,
    readAttachment,
    tool('Read', { file_path: 'page.html' }),
    write('more.html', 'v2'),
    done,
  ];
  await team.assign('Copy the design', steps, { file: { name: '需求.txt', data: Buffer.from('Make it blue') } });
  const first = await team.outcome(1);
  expect(team.requestsOf('Copy the design')[1].lastResult).toContain('Make it blue');

  // The owner may clear out the files of finished tasks.
  rmSync(join(world.paths.data, 'uploads'), { recursive: true });
  team.me.write(world.discord.channelId, 'Like this', {
    replyTo: first.id,
    files: [{ name: 'IMG_0001.PNG', data: PIXEL }],
  });
  const second = await team.card('Merge', '2 files changed');
  const requests = team.requestsOf('Copy the design');
  expect(JSON.stringify(requests[4].body.messages)).toContain('"type":"image"');
  expect(requests[5].lastResult).toContain('v1');
  expect(new Set(requests.map(({ session }) => session)).size).toBe(1);
  expect(second.files).toEqual([]);
});
