import {
  Client,
  Events,
  GatewayIntentBits,
  Options,
  Partials,
  type RateLimitData,
  SimpleShardingStrategy,
} from 'discord.js';
import { backOff, MINUTE, SECOND } from '../../core/limits.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import type { Account } from './application.ts';

const LONGEST_RECONNECT_WAIT = 30 * SECOND;

/** A discord.js client that remembers only servers, roles and channels: all else that the bot needs is in its store. */
export function createClient(account: Account, clock: Clock, closed: AbortSignal): Client {
  const isSelf = ({ id }: { id: string }): boolean => id === client.user?.id;
  const client: Client = new Client({
    intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages, GatewayIntentBits.DirectMessages],
    // A tap can come from a direct message or an archived thread, neither of which is cached.
    partials: [Partials.Channel],
    rest: { api: account.apiUrl, timeout: MINUTE, rejectOnRateLimit: isLongChannelLimit },
    makeCache: Options.cacheWithLimits({
      MessageManager: 0,
      GuildMessageManager: 0,
      DMMessageManager: 0,
      GuildEmojiManager: 0,
      GuildStickerManager: 0,
      GuildScheduledEventManager: 0,
      PresenceManager: 0,
      ThreadMemberManager: 0,
      VoiceStateManager: 0,
      UserManager: { maxSize: 0, keepOverLimit: isSelf },
      GuildMemberManager: { maxSize: 0, keepOverLimit: isSelf },
    }),
    ws: {
      buildStrategy(manager) {
        // discord.js reconnects twice a second for as long as an outage lasts. It looks up its session before each
        // attempt, which is the one place where it can be made to wait.
        const { retrieveSessionInfo } = manager.options;
        manager.options.retrieveSessionInfo = (shardId) =>
          pause()?.then(() => retrieveSessionInfo(shardId)) ?? retrieveSessionInfo(shardId);
        return new SimpleShardingStrategy(manager);
      },
    },
  });
  const pause = reconnectionPause(client, clock, closed);
  client.rest.setToken(account.token);
  return client;
}

/** Gives the wait before the next reconnection, if any. Once the bot has closed, the wait is endless. */
function reconnectionPause(client: Client, clock: Clock, closed: AbortSignal): () => Promise<void> | undefined {
  let isLost = false;
  let attempts = 0;
  for (const event of [Events.ShardReconnecting, Events.ShardError] as const) {
    client.on(event, () => {
      isLost = true;
    });
  }
  for (const event of [Events.ShardReady, Events.ShardResume] as const) {
    client.on(event, () => {
      attempts = 0;
    });
  }
  return () => {
    if (closed.aborted) return never();
    if (!isLost) return undefined;
    isLost = false;
    if (attempts++ === 0) return undefined;
    const waited = sleep(clock, backOff(attempts - 1, { longest: LONGEST_RECONNECT_WAIT }), closed);
    return waited.then(() => (closed.aborted ? never() : undefined));
  };
}

function never(): Promise<never> {
  return new Promise(() => undefined);
}

/** These limits must throw, or discord.js would wait, blocking the channel's queue and ignoring the job's signal. */
function isLongChannelLimit({ route, sublimitTimeout, timeToReset }: RateLimitData): boolean {
  return route.startsWith('/channels') && (sublimitTimeout > 0 || timeToReset > 10 * SECOND);
}
