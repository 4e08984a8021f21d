import { once, setMaxListeners } from 'node:events';
import { Events, GatewayIntentBits, Routes } from 'discord.js';
import pRetry from 'p-retry';
import { SECOND } from '../../core/limits.ts';
import type { Handlers } from '../../core/ports.ts';
import { type GatewayDeps, listen } from '../inbound/gateway.ts';
import type { OutboundDeps } from '../outbound/delivery.ts';
import { showPost } from '../outbound/show-post.ts';
import { type Account, fetchApplication } from './application.ts';
import { createClient } from './client.ts';
import { closeError, connectionError } from './errors.ts';

export type DiscordHandlers = Handlers<'post'>;

const CONNECT_DEADLINE = 30 * SECOND;
const CONNECT_RETRIES = 3;

export type DiscordOptions = Account & GatewayDeps;

export interface Discord {
  /** A handler that is called before `connect` waits for the connection. */
  handlers: DiscordHandlers;
  /** Resolves once the commands are registered and the gateway is ready. Throws a `UserError`. */
  connect(): Promise<void>;
  close(): Promise<void>;
  /** Rejects if Discord ends the connection for good, as it does when the token is reset. */
  failed: Promise<never>;
}

export function createDiscord(options: DiscordOptions): Discord {
  const { token, apiUrl, commands, clock, logger } = options;
  const closing = new AbortController();
  // discord.js leaves a listener behind for each try of a request, which Node would report as a leak.
  setMaxListeners(0, closing.signal);
  const client = createClient(options, clock, closing.signal);
  const { promise: failed, reject: fail } = Promise.withResolvers<never>();
  client.once(Events.ShardDisconnect, ({ code }) => fail(closeError(code)));
  // Avoids an unhandled rejection during `connect`, which throws the same error itself.
  failed.catch(() => undefined);

  const opened = Promise.withResolvers<OutboundDeps>();

  function withRetries<T>(request: () => Promise<T>): Promise<T> {
    return pRetry(request, {
      retries: CONNECT_RETRIES,
      minTimeout: SECOND / 2,
      signal: closing.signal,
      shouldRetry: ({ error }) => connectionError(error, apiUrl).problem.code === 'discord-unreachable',
    });
  }

  async function logIn(): Promise<OutboundDeps> {
    const application = await withRetries(() => fetchApplication(client.rest, closing.signal));
    if (application.hasInteractionsEndpoint) {
      logger.warn(
        {},
        'commands will not arrive until the Interactions Endpoint URL is cleared in the Developer Portal',
      );
    }
    // Asking for an intent that is switched off in the portal closes the gateway.
    if (application.messageContent)
      client.options.intents = client.options.intents.add(GatewayIntentBits.MessageContent);
    else
      logger.warn({}, 'messages in threads cannot be read until Message Content Intent is on in the Developer Portal');
    const deps = listen(client, application, options, closing.signal);
    const registration = { body: [commands.definition], signal: closing.signal };
    await Promise.all([
      withRetries(() => client.rest.put(Routes.applicationCommands(application.id), registration)),
      once(client, Events.ClientReady),
      client.login(token),
    ]);
    return deps;
  }

  async function connect(): Promise<void> {
    const deadline = Promise.withResolvers<never>();
    const cancelDeadline = clock.after(CONNECT_DEADLINE, () => deadline.reject(new Error('no answer in time')));
    try {
      opened.resolve(await Promise.race([failed, deadline.promise, aborted(closing.signal), logIn()]));
    } catch (error) {
      await close();
      throw connectionError(error, apiUrl);
    } finally {
      cancelDeadline();
    }
  }

  async function close(): Promise<void> {
    closing.abort();
    await client.destroy();
  }

  const handlers: DiscordHandlers = {
    post: async (_, context) => showPost(await Promise.race([opened.promise, aborted(context.signal)]), context),
  };
  return { handlers, connect, close, failed };
}

async function aborted(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, 'abort');
  throw signal.reason;
}
