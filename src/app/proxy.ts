import http from 'node:http';
import https from 'node:https';
import ws, { type ClientOptions } from 'ws';
import type { Settings } from './settings/schema.ts';

/** Sends REST, downloads and the gateway through `HTTPS_PROXY`. Call it before discord.js is imported. */
export function useProxy({ HTTPS_PROXY, NO_PROXY }: Settings): void {
  http.setGlobalProxyFromEnv({ HTTPS_PROXY, HTTP_PROXY: HTTPS_PROXY, NO_PROXY });
  // `ws` ignores the global agents, and discord.js cannot pass it one. It takes this class from `ws` as it loads.
  const WebSocket = class extends ws {
    constructor(url: string, protocols: string[], options: ClientOptions) {
      super(url, protocols, { ...options, agent: (url.startsWith('wss:') ? https : http).globalAgent });
    }
  };
  Object.assign(ws, { WebSocket });
}
