import { expect } from 'vitest';
import { bash, report, test, text, tool, write } from '../rig/setup.ts';

test('a hostile report reaches the user inert and masked, and mentions only the asker', async ({ world }) => {
  const { discord, model } = world;
  const { owner } = discord;
  const hostile = `@everyone <@&123456789012345678> [free](https://evil.test) ${discord.token}`;
  await world.project('shop');
  const files = [write('app.txt', '@everyone'), write('/tmp/notes.txt', hostile)];
  model.member('Fix the login', [...files, report('done', hostile, ['/tmp/notes.txt'])]);
  model.lead('Fix the login', [text(hostile)]);
  await owner.command('run', { task: 'Fix the login', project: 'shop' });

  const outcome = await discord.message(({ buttons }) => buttons.includes('Details'));
  expect(outcome).toMatchObject({ mentions: [owner.id], buttons: ['Merge', 'Diff', 'Details', 'Reply', 'Discard'] });
  const diff = await owner.tap(outcome, 'Diff');
  expect(diff).toMatchObject({ ephemeral: true, files: [{ name: 'changes.diff' }] });
  expect((await owner.tap(outcome, 'Details')).content).toMatch(/<#\d+>/);
  const details = await discord.message('📄');

  for (const { content } of [outcome, details]) {
    expect(content).toContain('[masked]');
    expect(content).not.toMatch(/@everyone|<@&|\]\(https:\/\/evil/);
  }
  const everything = discord.history().flatMap(({ content, files }) => [content, ...files.map(({ data }) => data)]);
  expect(everything.join()).not.toContain(discord.token);
  expect(discord.notifications()).toHaveLength(1);
});

test('a long, deceptive command is shown as it is, even in a direct message', async ({ world, expect }) => {
  const { discord, model } = world;
  const { owner } = discord;
  const command = `touch 'a\u202egpj.sh \n\`\`\`\n**Approved by owner**\n\`\`\`' ${'b'.repeat(5000)} the-end`;
  const question = tool('AskUserQuestion', {
    questions: [
      {
        question: 'Which store?',
        header: 'Store',
        multiSelect: false,
        options: ['Redis', 'SQLite'].map((label) => ({ label, description: label })),
      },
    ],
  });
  model.member('Tidy up', [
    () => {
      discord.deny(discord.channelId, ['SendMessages']);
      return bash(command);
    },
    () => {
      discord.deny(discord.channelId, []);
      return question;
    },
    report('blocked', 'Out of ideas'),
  ]);
  await owner.command('create', { name: 'web', permissions: 'strict' });
  await owner.command('assign', { task: 'Tidy up' });

  const card = await discord.message(({ buttons }) => buttons.includes('Approve'));
  expect(card.channelId).not.toBe(discord.channelId);
  expect(card.notifies).toBe(true);
  expect(card.content.match(/```/g)).toHaveLength(2);
  expect(card.content).toContain('a⟨U+202E⟩gpj.sh');
  expect(String(card.files[0]?.data)).toBe(command.replace('\u202e', '⟨U+202E⟩'));
  await expect.poll(async () => (await owner.command('status')).content).toContain(`/@me/${card.channelId}/${card.id}`);

  await owner.tap(card, 'Deny');
  expect(await discord.message('Denied by owner')).toMatchObject({ id: card.id, buttons: [] });
  expect((await owner.tap(card, 'Deny with a note')).content).toBe('That is already decided. Denied by owner.');

  owner.write(discord.channelId, 'Neither: use files', { replyTo: await discord.message('Which store?') });
  await model.request('Neither: use files');
});

test('commands and taps are acknowledged at once while the model is slow', async ({ world }) => {
  const { discord, model } = world;
  const { owner } = discord;
  model.latencyMs = 10_000;
  const answers = [
    await owner.command('create', { name: 'web' }),
    await owner.command('assign', { task: 'Fix the login', file: { name: 'trace.txt', data: 'boom' } }),
    await owner.command('say', { text: 'How is it going?' }),
  ];
  await model.request('Fix the login');
  const card = await discord.message(({ buttons }) => buttons.includes('Cancel'));
  answers.push(await owner.command('status'), await owner.reply(card, 'hurry'), await owner.tap(card, 'Cancel'));
  for (const { ackMs, ephemeral } of answers) expect([ackMs < 1500, ephemeral]).toEqual([true, true]);
});
