import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';
import ws, { type ClientOptions } from 'ws';
import { proxyVariables } from './settings/load.ts';
import type { Settings } from './settings/schema.ts';

/**
 * Gives the dispatcher that sends REST and downloads through `HTTPS_PROXY`. The gateway goes that way too, provided
 * that discord.js has not been imported yet.
 */
export function useProxy(settings: Settings): Dispatcher {
  // proxy-from-env reads the process's own environment, and the settings may have come from `.env`.
  Object.assign(process.env, proxyVariables(settings));
  proxyGateway();
  return new Agent({
    factory(origin, options) {
      const proxy = proxyFor(origin);
      return proxy ? new ProxyAgent(proxy) : new Pool(origin, options);
    },
  });
}

/** The gateway client has no option for a proxy, but it takes its WebSocket class from `ws` as it loads. */
function proxyGateway(): void {
  const WebSocket = class extends ws {
    constructor(url: string, protocols: string[], options: ClientOptions) {
      const proxy = proxyFor(url);
      super(url, protocols, proxy ? { ...options, agent: new HttpsProxyAgent(proxy) } : options);
    }
  };
  Object.assign(ws, { WebSocket });
}

/** One setting covers every scheme, `wss:` included. Empty for a host that `NO_PROXY` exempts. */
function proxyFor(url: string | URL): string {
  return getProxyForUrl(`https://${new URL(url).host}`);
}
