import { PermissionsBitField, type PermissionsString } from 'discord.js';
import type { Wait } from '../changes.ts';
import { type Match, matches } from '../match.ts';
import { serve } from '../serve.ts';
import { announce, deleteChannel, joinGuild, updateThread } from './channels.ts';
import type { Fault, RequestMatch } from './faults.ts';
import { addPreview, deleteMessage } from './messages.ts';
import { rolePayload } from './payloads.ts';
import type { Account, Channel, Embed, Message } from './records.ts';
import { Rest } from './rest.ts';
import { type DiscordOptions, State } from './state.ts';
import { transcript } from './transcript.ts';
import { User } from './user.ts';
import { type MessageView, messageView, threadViews } from './views.ts';

export type { Answer } from './interactions.ts';
export type { DiscordOptions, MessageView, User };
export type Discord = Awaited<ReturnType<typeof startDiscord>>;

/** Starts a Discord with one server, one channel and the application's owner in it. */
export async function startDiscord(options: DiscordOptions = {}) {
  const state = new State(options);
  const rest = new Rest(state);
  const { server, url, close } = await serve((request) => rest.handle(request));
  state.url = url;
  state.gateway.attach(server);
  const { guildId, channelId } = joinGuild(state, 'Workshop');
  let hadMishap = false;

  const discord = {
    apiUrl: `${url}/api`,
    token: state.token,
    botId: state.bot.id,
    botRoleId: state.guild(guildId).botRoleId,
    guildId,
    channelId,
    owner: new User(state, state.owner, channelId),
    user(account: Partial<Account> = {}) {
      for (const id of account.roles ?? []) {
        state.gateway.dispatch('GUILD_ROLE_CREATE', { guild_id: guildId, role: rolePayload(id) });
      }
      return new User(state, state.addAccount(account), discord.channelId);
    },
    joinGuild: (name = 'Annex') => joinGuild(state, name),
    addChannel(name: string, guild = guildId, hiddenFrom: User[] = []) {
      const channel = state.addChannel({ name, guildId: guild, hiddenFrom: hiddenFrom.map(({ id }) => id) });
      announce(state, channel, 'CREATE');
      return channel.id;
    },
    /** What Copy Message Link gives. */
    linkTo: ({ id, channelId }: MessageView) =>
      `https://discord.com/channels/${state.channel(channelId).guildId ?? '@me'}/${channelId}/${id}`,
    addPreview: ({ id }: MessageView, embed: Embed) => addPreview(state, state.message(id), embed),
    /** Adds threads and posts of the bot's that were recorded earlier. Call it before the bot connects. */
    restore(
      threads: Channel[],
      posts: (Omit<Message, 'author' | 'files'> & { files: { name: string; text: string }[] })[],
    ) {
      for (const thread of threads) state.addChannel(thread);
      for (const post of posts) {
        const files = post.files.map(({ name, text }) => state.addAttachment({ name, data: Buffer.from(text) }));
        state.messages.set(post.id, { ...post, author: state.bot, files });
      }
    },
    now: () => state.now(),
    advance(ms: number) {
      state.clockOffsetMs += ms;
    },
    ...observers(state, rest),
    ...watched(mishaps(state, rest), () => {
      hadMishap = true;
    }),
    /** Whether anything has happened that the bot may remember beyond the channels of one test. */
    isDisturbed: () => hadMishap || state.guilds.size > 1,
    /** Moves the owner to a new, empty channel, and hides all that came before from the observers. */
    reset() {
      for (const { id } of state.currentChannels()) state.retired.add(id);
      // A person has one such channel for good, so the next test must be able to read it.
      for (const { id, recipient } of state.channels.values()) {
        if (!recipient) continue;
        state.retired.delete(id);
        for (const message of state.messagesIn(id)) deleteMessage(state, message);
      }
      rest.requests.length = 0;
      discord.channelId = discord.addChannel('general');
      discord.owner = new User(state, state.owner, discord.channelId);
    },
    async close() {
      state.down = true;
      state.gateway.drop();
      await close();
    },
  };
  return discord;
}

/** The same functions, each of which calls `onUse` first. */
function watched<T extends Record<string, (...args: never[]) => unknown>>(functions: T, onUse: () => void) {
  const entries = Object.entries(functions).map(([name, run]) => [
    name,
    (...args: never[]) => {
      onUse();
      return run(...args);
    },
  ]);
  return Object.fromEntries(entries) as T;
}

function observers(state: State, rest: Rest) {
  const { changes, violations } = state;
  /** Everything in a channel, or in all of them: users' messages and ephemeral answers too. */
  const history = (channelId?: string) => state.messagesIn(channelId).map((message) => messageView(state, message));
  /** What the bot has posted for all to see. */
  const messages = (channelId?: string) => history(channelId).filter(({ fromBot, ephemeral }) => fromBot && !ephemeral);
  return {
    changes,
    violations,
    requests: rest.requests,
    history,
    messages,
    notifications: () => messages().filter(({ silent }) => !silent),
    deletedNonces: () => [...state.nonces].flatMap(([nonce, { id }]) => (state.deleted.has(id) ? nonce : [])),
    threads: () => threadViews(state),
    commands: () => [...state.commands.values()].flat(),
    connected: () => state.gateway.connected,
    identifies: () => state.gateway.identifies,
    rateLimited: () => rest.requests.filter(({ status }) => status === 429).length,
    transcript: () => transcript(state),
    until: changes.until.bind(changes),
    /** The oldest of `messages` that matches, now or after a later post or edit. */
    message(
      match: Match | ((message: MessageView) => unknown),
      { channel, ...wait }: Wait & { channel?: string } = {},
    ) {
      const fits = typeof match === 'function' ? match : ({ text }: MessageView) => matches(text, match);
      return changes.until(() => messages(channel).find(fits), { what: `a message matching ${match}`, ...wait });
    },
  };
}

/** What can go wrong through no fault of the bot's. The errors that follow are not violations. */
function mishaps(state: State, rest: Rest) {
  return {
    goDown() {
      state.down = true;
      state.gateway.drop();
    },
    comeUp() {
      state.down = false;
    },
    dropConnection: () => state.gateway.drop(),
    repeatInteraction: () => state.gateway.repeat('INTERACTION_CREATE'),
    /** As Reset Token in the portal does. */
    resetToken() {
      state.token = state.newToken();
      state.gateway.revoke();
    },
    fail: (match: RequestMatch, fault: Fault = {}) => rest.faults.add(match, fault),
    archiveThread: (id: string) => updateThread(state, state.channel(id), { archivedBy: 'test' }),
    lockThread: (id: string) => updateThread(state, state.channel(id), { archivedBy: 'test', locked: true }),
    /** Deletes a channel or a thread. */
    deleteChannel: (id: string) => deleteChannel(state, state.channel(id)),
    deleteMessage: (id: string) => deleteMessage(state, state.message(id)),
    /** Replaces what the bot is denied in a channel and its threads; an empty list restores everything. */
    deny(channelId: string, permissions: PermissionsString[]) {
      const channel = state.channel(channelId);
      channel.denied = PermissionsBitField.resolve(permissions);
      announce(state, channel, 'UPDATE');
    },
    /** After `count` more edits of messages over an hour old, the rest are refused with code 30046. */
    limitOldEdits(count: number) {
      state.oldEditsLeft = count;
    },
  };
}
