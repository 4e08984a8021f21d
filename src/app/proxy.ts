import http from 'node:http';
import https from 'node:https';
import ws, { type ClientOptions } from 'ws';
import type { Settings } from './settings/schema.ts';

/** Sends REST, downloads and the gateway through `HTTPS_PROXY`. Call it before discord.js is imported. */
export function useProxy({ HTTPS_PROXY, NO_PROXY = '' }: Pick<Settings, 'HTTPS_PROXY' | 'NO_PROXY'>): void {
  http.setGlobalProxyFromEnv({ HTTPS_PROXY, HTTP_PROXY: HTTPS_PROXY, NO_PROXY: withSubdomains(NO_PROXY) });
  // `ws` ignores the global agents, and discord.js has no option to pass it one. So replace the class that it imports.
  const WebSocket = class extends ws {
    constructor(url: string, protocols: string[], options: ClientOptions) {
      super(url, protocols, { ...options, agent: (url.startsWith('wss:') ? https : http).globalAgent });
    }
  };
  Object.assign(ws, { WebSocket });
}

/**
 * Node's `fetch` lets `example.com` match its subdomains too, but its agents do so only for `.example.com`. Listing
 * both forms sends the gateway the same way as REST and downloads.
 */
function withSubdomains(hosts: string): string {
  return hosts
    .split(',')
    .flatMap((host) => (/^\w/.test(host) ? [host, `.${host}`] : host))
    .join(',');
}
