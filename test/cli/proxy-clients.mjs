// Connects in each way that the bot does, in a process of its own because a proxy is set for the whole process.
// Each request's path is /<index of the NO_PROXY value>/<client>/<host>/.
import dns from 'node:dns';
import { once } from 'node:events';
import { REST } from 'discord.js';
import ws from 'ws';
import { useProxy } from '../../src/app/proxy.ts';

const { HTTPS_PROXY, values, hosts, port } = JSON.parse(process.argv[2]);

// Not every system resolves the subdomains of localhost.
const { lookup } = dns;
dns.lookup = (_host, ...rest) => lookup('127.0.0.1', ...rest);

for (const [index, NO_PROXY] of values.entries()) {
  useProxy({ HTTPS_PROXY, NO_PROXY });
  for (const host of hosts) {
    const address = (client) => `${host}:${port}/${index}/${client}/${host}/`;
    await new REST({ api: `http://${address('rest')}api` }).get('/gateway', { auth: false });
    await fetch(`http://${address('download')}`);
    await once(new ws.WebSocket(`ws://${address('gateway')}`, [], {}), 'open');
  }
}
process.exit();
