import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { GatewayCloseCodes as Close, GatewayIntentBits as Intent, GatewayOpcodes as Op } from 'discord.js';
import { type WebSocket, WebSocketServer } from 'ws';
import { guildCreatePayload, userPayload } from './payloads.ts';
import type { State } from './state.ts';

const HEARTBEAT_MS = 41_250;

interface Session {
  intents: number;
  /** Every event so far, to be replayed on resuming. An event's sequence number is its index plus one. */
  events: string[];
  socket?: WebSocket;
}

/** The bot's one session. A new identify replaces it, so a restarted bot hears nothing of what it missed. */
export class Gateway {
  identifies = 0;
  readonly #state: State;
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: 4096 });
  #session?: Session & { id: string };

  constructor(state: State) {
    this.#state = state;
  }

  get url() {
    return this.#state.url.replace('http', 'ws');
  }

  get connected() {
    return Boolean(this.#session?.socket);
  }

  attach(server: Server) {
    server.on('upgrade', (request, stream, head) => {
      if (this.#state.down) stream.destroy();
      else this.#sockets.handleUpgrade(request, stream, head, (socket) => this.#greet(socket));
    });
  }

  /** Sends an event, if the session asked for `intent`. */
  dispatch(name: string, payload: object, intent?: Intent) {
    const session = this.#session;
    if (session && (!intent || this.hasIntent(intent))) {
      const event = JSON.stringify({ op: Op.Dispatch, t: name, s: session.events.length + 1, d: payload });
      session.events.push(event);
      session.socket?.send(event);
    }
    this.#state.changed();
  }

  /** Sends the latest event of this name once more. */
  repeat(name: string) {
    const event = this.#session?.events.map((sent) => JSON.parse(sent)).findLast(({ t }) => t === name);
    if (!event) throw new Error(`No ${name} has been sent`);
    this.dispatch(name, event.d);
  }

  hasIntent(intent: Intent) {
    return Boolean((this.#session?.intents ?? 0) & intent);
  }

  drop() {
    for (const socket of this.#sockets.clients) {
      socket.terminate();
      this.#detach(socket);
    }
  }

  revoke() {
    this.#session?.socket?.close(Close.AuthenticationFailed, 'Authentication failed.');
  }

  #greet(socket: WebSocket) {
    socket.on('error', () => socket.terminate());
    socket.on('close', () => this.#detach(socket));
    socket.on('message', (frame) => {
      const { op, d: data } = JSON.parse(String(frame));
      if (op === Op.Heartbeat) socket.send(JSON.stringify({ op: Op.HeartbeatAck }));
      if (op === Op.Identify) this.#identify(socket, data);
      if (op === Op.Resume) this.#resume(socket, data);
    });
    socket.send(JSON.stringify({ op: Op.Hello, d: { heartbeat_interval: HEARTBEAT_MS } }));
  }

  #detach(socket: WebSocket) {
    if (this.#session?.socket !== socket) return;
    this.#session.socket = undefined;
    this.#state.disturbances++;
    this.#state.changed();
  }

  #identify(socket: WebSocket, { token, intents }: { token: string; intents: number }) {
    const state = this.#state;
    const switchedOff =
      Intent.GuildMembers | Intent.GuildPresences | (state.options.messageContent ? 0 : Intent.MessageContent);
    if (token !== state.token) return socket.close(Close.AuthenticationFailed, 'Authentication failed.');
    if (intents & switchedOff) return socket.close(Close.DisallowedIntents, 'Disallowed intent(s).');

    this.identifies++;
    this.#session = { id: randomUUID(), intents, events: [], socket };
    const guilds = [...state.guilds.values()];
    this.dispatch('READY', {
      v: 10,
      user: userPayload(state.bot),
      application: { id: state.bot.id, flags: 0 },
      guilds: guilds.map(({ id }) => ({ id, unavailable: true })),
      session_id: this.#session.id,
      resume_gateway_url: this.url,
    });
    for (const guild of guilds) this.dispatch('GUILD_CREATE', guildCreatePayload(state, guild), Intent.Guilds);
  }

  #resume(socket: WebSocket, { session_id, seq }: { session_id: string; seq: number }) {
    const session = this.#session;
    if (session?.id !== session_id) return socket.send(JSON.stringify({ op: Op.InvalidSession, d: false }));
    session.socket = socket;
    for (const missed of session.events.slice(seq)) socket.send(missed);
    this.dispatch('RESUMED', {});
  }
}
