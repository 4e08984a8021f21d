import { expect, onTestFinished } from 'vitest';
import { pausedTeam, taskCard } from '../discord/fixtures.ts';
import { answerTo, logged } from '../discord/written.ts';
import { bash, report, test, type World } from '../rig/setup.ts';
import { recording, startTranscriber } from '../rig/transcriber.ts';

const COLLEAGUE = '900000000000000001';
const mention = true;

/** The prompt of the lead that was given these words. */
async function leadPrompt({ model }: World, words: string) {
  const isIt = (prompt: string) => prompt.split('The user now:')[1]?.includes(words);
  return (await model.request(({ firstPrompt }) => isIt(firstPrompt))).firstPrompt;
}

test('the bot hears its role, an edit that adds a mention, and the forward before a comment', async ({ world }) => {
  const { discord, model } = world;
  const { owner, channelId } = discord;
  await pausedTeam(world);

  const forgotten = owner.write(channelId, 'first');
  const byRole = owner.write(channelId, `<@&${discord.botRoleId}> second`);
  expect(await leadPrompt(world, 'second')).toContain('<user_message>\nsecond\n');
  owner.edit(forgotten, `<@${discord.botId}> first`);
  discord.addPreview(forgotten, { title: 'A page' });
  await leadPrompt(world, 'first');
  owner.edit(byRole, `<@${discord.botId}> second, mended`);
  expect(await answerTo(world, byRole)).toContain('This edit was not passed on');

  owner.forward(channelId, discord.user().write(channelId, 'The cart is empty'));
  owner.write(channelId, 'third', { mention });
  expect(await leadPrompt(world, 'third')).toContain('<data>\nThe cart is empty\n</data>');
  expect(model.requests.filter(({ turn }) => turn === 0)).toHaveLength(3);
  expect(discord.messages().filter(({ replyTo }) => replyTo)).toHaveLength(1);
});

test('of two teams, the one that is named hears it, or else the one that was active last', async ({ world }) => {
  const { discord } = world;
  const { owner, channelId } = discord;
  await pausedTeam(world);
  await owner.command('create', { name: 'api', members: 'dora' });
  await discord.message(/api.*dora/s);

  const heard = (text: string, where = channelId) => answerTo(world, owner.write(where, text, { mention }));
  expect(await heard('any news?')).toMatch(/lead of api\.\nTo reach another team.*: web\./);
  expect(await heard('what is Felix doing?')).toMatch(/lead of web.*: api\./s);
  expect(await leadPrompt(world, 'what is Felix')).toContain('The team: web');
  expect(await heard('and after that?')).toContain('lead of web');
  expect(await heard('api: hello', discord.addChannel('random'))).toContain(`api, who answers in 🧵 ${channelId}`);
  expect(await answerTo(world, owner.write(owner.directChannel(), 'web, hello'))).toContain('web, who answers in');
});

test("direct messages and a person's thread are caught up on, once", async ({ world }) => {
  const { discord, bot } = world;
  const { owner, channelId } = discord;
  await pausedTeam(world);
  await bot.stop();

  const thread = owner.startThread('A bug', discord.user({ username: 'kim' }).write(channelId, 'The cart is empty'));
  owner.write(thread, 'not for the bot');
  const missed = [
    owner.write(thread, 'why is that?', { mention }),
    owner.write(owner.directChannel(), 'are you there?'),
    owner.write(channelId, `<@&${discord.botRoleId}> good morning`),
  ];
  await bot.start();
  expect(await leadPrompt(world, 'why is that?')).toMatch(/thread began with.*<data>\nkim: The cart is empty/s);
  await Promise.all([leadPrompt(world, 'are you there?'), leadPrompt(world, 'good morning')]);
  const answers = () => discord.messages().filter(({ buttons }) => buttons.includes('Reply'));
  await discord.until(() => answers().length === missed.length);

  await bot.stop();
  await bot.start();
  await answerTo(world, owner.write(owner.directChannel(), 'still there?'));
  await discord.until(() => answers().length > missed.length);
  expect(world.model.requests.filter(({ turn }) => turn === 0)).toHaveLength(missed.length + 1);
});

test('a link is followed only where its sender may read', async ({ setUp }) => {
  const world = await setUp({ env: { TEAMLEAD_USERS: COLLEAGUE } });
  const { discord } = world;
  const { owner, channelId, guildId } = discord;
  const colleague = discord.user({ id: COLLEAGUE });
  await pausedTeam(world);
  const thread = (await taskCard(world, 'Fix the login')).channelId;
  const kim = discord.user();
  const closed = discord.addChannel('closed');
  discord.deny(closed, ['ViewChannel']);
  const deleted = kim.write(channelId, 'secret');
  const links = [
    kim.write(discord.addChannel('board', guildId, [colleague]), 'secret'),
    kim.write(kim.startThread('Private', { channelId }), 'secret'),
    kim.write(kim.directChannel(), 'secret'),
    kim.write(closed, 'secret'),
    deleted,
  ].map(discord.linkTo);
  discord.deleteMessage(deleted.id);

  for (const link of links) expect(await answerTo(world, colleague.write(thread, link))).toContain('was left out');
  const own = colleague.write(colleague.startThread('Mine', { channelId }), 'my note');
  await answerTo(world, colleague.write(thread, discord.linkTo(own)));
  expect(await logged(world, 'my note')).not.toContain('secret');
  await answerTo(world, owner.write(thread, links[0] ?? ''));
  await logged(world, 'secret');
});

test('a voice message is transcribed and shown back, and the key goes nowhere else', async ({ setUp }) => {
  const transcriber = await startTranscriber();
  onTestFinished(transcriber.close);
  const { url, key } = transcriber;
  const world = await setUp({ env: { TEAMLEAD_TRANSCRIBE_URL: `${url}/`, TEAMLEAD_TRANSCRIBE_KEY: key, COPY: key } });
  const { discord, model } = world;
  const { owner } = discord;
  await pausedTeam(world);
  const thread = (await taskCard(world, 'Fix the login')).channelId;
  const say = (words: string) => answerTo(world, owner.speak(thread, recording(words)));

  expect(await say('Use cookies')).toMatch(/I heard: Use cookies.*Passed to felix/s);
  await answerTo(world, owner.forward(thread, discord.user().speak(discord.channelId, recording('It broke'))));
  expect(await say('')).toMatch(/^I heard no words[^\n]*$/);
  transcriber.key = 'another';
  expect(await say('Unheard')).toMatch(/could not be transcribed.*HTTP 401 Bad key: .*masked/s);

  for (const env of ['TEAMLEAD_TRANSCRIBE_KEY', 'COPY']) {
    expect((await owner.command('settings', { env })).content).not.toContain('Settings of');
  }
  model.member('Fix the login', [bash('env'), report('done', 'Done.')]);
  await owner.command('resume');
  const { text } = await model.request(({ role, turn }) => role === 'member' && turn === 1);
  expect(text).toMatch(/Use cookies.*<data>\nIt broke\n<\/data>/s);
  expect(text).not.toContain('Unheard');
  expect(world.report() + text).not.toContain(key);
  expect(transcriber.violations).toEqual([]);

  const { all } = await world.cli(['start'], { env: { TEAMLEAD_TRANSCRIBE_KEY: 'two words' } });
  expect(all).toContain('TEAMLEAD_TRANSCRIBE_KEY');
  expect(all).not.toContain('two words');
});
