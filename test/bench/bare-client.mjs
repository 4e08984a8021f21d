// The floor for starting up and for memory: a discord.js client that connects and does nothing.
import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { Client, Events, GatewayIntentBits } from 'discord.js';

const client = new Client({ intents: [GatewayIntentBits.Guilds], rest: { api: process.env.DISCORD_API_URL } });
client.once(Events.ClientReady, () => console.log(JSON.stringify({ msg: 'ready' })));
await client.login(parseEnv(readFileSync('.env', 'utf8')).DISCORD_TOKEN);
