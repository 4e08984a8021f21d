import { once } from 'node:events';
import {
  type ChatInputCommandInteraction,
  Client,
  type Interaction,
  MessageFlags,
  Routes,
  type TextChannel,
} from 'discord.js';
import { expect, onTestFinished, test } from 'vitest';
import { type DiscordOptions, startDiscord } from './discord/index.ts';

const MINUTE = 60_000;
const option = (type: number, name: string, extra = {}) => ({ type, name, description: name, ...extra });
const RUN = option(1, 'run', {
  options: [option(3, 'task', { required: true, autocomplete: true }), option(11, 'file')],
});
const button = (label: string, custom_id = label) => ({ type: 2, style: 1, label, custom_id });
const row = (...components: ReturnType<typeof button>[]) => ({ type: 1, components });

/** A real discord.js client, logged in to a fresh stand-in. */
async function connect(options?: DiscordOptions) {
  const discord = await startDiscord(options);
  const client = new Client({
    intents: ['Guilds', 'GuildMessages', 'MessageContent'],
    allowedMentions: { parse: [] },
    rest: { api: discord.apiUrl },
  });
  onTestFinished(async () => {
    await client.destroy();
    await discord.close();
  });
  await Promise.all([once(client, 'clientReady'), client.login(discord.token)]);
  await client.rest.put(Routes.applicationCommands(discord.botId), { body: [option(1, 'team', { options: [RUN] })] });
  const channel = client.channels.cache.get(discord.channelId) as TextChannel;
  const next = async <Kind extends Interaction>() => (await once(client, 'interactionCreate'))[0] as Kind;
  return { discord, client, channel, next, me: discord.owner };
}

test('a command carries its file, and resolves with the edit that follows a defer', async () => {
  const { discord, me, next } = await connect();
  const answer = me.command('run', { task: 'tidy', file: { name: 'notes.txt', data: '你好' } });
  const command = await next<ChatInputCommandInteraction>();
  await command.deferReply({ flags: MessageFlags.Ephemeral, withResponse: true });
  const download = await fetch(command.options.getAttachment('file', true).url);
  const files = [{ name: 'echo.txt', attachment: Buffer.from(await download.text()) }];
  await command.editReply({ content: command.options.getString('task'), files });

  expect(await answer).toMatchObject({ content: 'tidy', ephemeral: true, files: [{ data: Buffer.from('你好') }] });
  await expect(me.command('run')).rejects.toThrow('needs its option "task"');
  expect(discord.violations).toEqual([]);
});

test('a user autocompletes, taps and fills in a modal', async () => {
  const { discord, client, channel, me } = await connect();
  client.on('interactionCreate', async (interaction) => {
    const components = [{ type: 18, label: 'Note', component: { type: 4, style: 2, custom_id: 'note' } }];
    if (interaction.isAutocomplete()) await interaction.respond([{ name: 'One', value: '1' }]);
    if (interaction.isButton()) await interaction.showModal({ custom_id: 'form', title: 'Reply', components });
    if (interaction.isModalSubmit() && interaction.isFromMessage()) {
      await interaction.update({ content: interaction.fields.getTextInputValue('note'), components: [] });
    }
  });
  await channel.send({
    content: `<@${me.id}> @everyone`,
    components: [row(button('Reply'))],
    allowedMentions: { users: [me.id] },
  });
  const card = await discord.message('@everyone');

  expect(card).toMatchObject({ mentions: [me.id], notifies: true, buttons: ['Reply'] });
  expect((await me.autocomplete('run', {}, 'task')).choices).toMatchObject([{ value: '1' }]);
  expect(await me.reply(card, 'go on')).toMatchObject({ content: 'go on', buttons: [] });
  expect(discord.violations).toEqual([]);
});

test('an interaction has three seconds, one acknowledgement and fifteen minutes', async () => {
  const { discord, client, me, next } = await connect();
  const answer = me.command('run', { task: 'prompt' });
  const prompt = await next<ChatInputCommandInteraction>();
  await prompt.reply('On it');
  await answer;
  const again = client.rest.post(Routes.interactionCallback(prompt.id, prompt.token), { body: { type: 5 } });
  await expect(again).rejects.toMatchObject({ code: 40060 });
  discord.advance(16 * MINUTE);
  await expect(prompt.editReply('Done')).rejects.toMatchObject({ code: 50027 });

  const late = next<ChatInputCommandInteraction>();
  await expect(me.command('run', { task: 'late' })).rejects.toThrow('did not respond');
  expect(discord.violations).toHaveLength(3);
  await expect((await late).reply('Sorry')).rejects.toMatchObject({ code: 10062 });
});

test.for(
  Object.entries({
    'long content': { content: 'x'.repeat(2001) },
    'too many bytes': { embeds: [{ description: '字'.repeat(3500) }] },
    'nothing at all': { content: ' ' },
    'a repeated custom_id': { components: [row(button('Yes', 'same'), button('No', 'same'))] },
    'six buttons in a row': { components: [row(...[...'abcdef'].map((label) => button(label)))] },
    'a file over 10 MiB': { files: [{ name: 'big', attachment: Buffer.alloc(10 * 2 ** 20 + 1) }] },
  }),
)('a message with %s is a violation', async ([, message]) => {
  const { discord, channel } = await connect();
  await expect(channel.send(message)).rejects.toThrow();
  expect(discord.violations).toHaveLength(1);
});

test('leaving out allowed_mentions pings everyone, and is a violation', async () => {
  const { discord, client } = await connect();
  await client.rest.post(Routes.channelMessages(discord.channelId), { body: { content: '@everyone' } });
  expect(discord.messages()).toMatchObject([{ mentions: ['everyone'] }]);
  expect(discord.violations).toHaveLength(1);
});

test('a nonce stops a duplicate for five minutes, and is not in the history', async () => {
  const { discord, channel } = await connect();
  const post = () => channel.send({ content: 'Done', nonce: 'once', enforceNonce: true });
  discord.fail(/^POST .*messages/, { afterStoring: true });
  await post();
  expect(discord.messages()).toHaveLength(1);
  discord.advance(6 * MINUTE);
  await post();
  const history = await channel.client.rest.get(Routes.channelMessages(channel.id));
  expect(history).toHaveLength(2);
  expect(JSON.stringify(history)).not.toContain('nonce');
});

test('mishaps that a test causes are errors, but not violations', async () => {
  const { discord, channel } = await connect();
  const thread = await (await channel.send('Task')).startThread({ name: 'Task' });
  const card = await thread.send('Working');
  discord.archiveThread(thread.id);
  await expect(card.edit('Done')).rejects.toMatchObject({ code: 50083 });
  await thread.send('Reopens it');
  discord.deleteMessage(card.id);
  await expect(card.edit('Done')).rejects.toMatchObject({ code: 10008 });
  discord.deny(channel.id, ['SendMessages']);
  await expect(channel.send('Hello')).rejects.toMatchObject({ code: 50013 });
  discord.deleteChannel(channel.id);
  await expect(channel.send('Hello')).rejects.toMatchObject({ code: 10003 });
  expect(discord.violations).toEqual([]);
});

test('the client paces itself by the rate limit headers', async () => {
  const { discord, channel } = await connect({ rateLimit: { writes: 2, perMs: 300 } });
  const startedAt = Date.now();
  await Promise.all([...'abcde'].map((letter) => channel.send(letter)));
  expect(Date.now() - startedAt).toBeGreaterThanOrEqual(600);
  expect(discord.rateLimited()).toBe(0);
});

test('a session that resumes hears what it missed', async () => {
  const { discord, client, me } = await connect();
  discord.dropConnection();
  me.write(discord.channelId, 'Still there?');
  expect((await once(client, 'messageCreate'))[0].content).toBe('Still there?');
  expect(discord.identifies()).toBe(1);
});

test('an intent that is switched off fails the login', async () => {
  await expect(connect({ messageContent: false })).rejects.toThrow('disallowed intents');
});
