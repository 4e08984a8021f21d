// sandbox-runtime's proxy is used without its manager, which is one for the whole process, reads the bot's own
// environment, and keeps sockets and helper processes in the host's /tmp.
import type { Server } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { isLoopbackAddress, isLoopbackName } from '@anthropic-ai/sandbox-runtime/dist/sandbox/address.js';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import {
  createResolvedAddressGuard,
  type Resolver,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { addressesOf } from './addresses.ts';
import type { NetworkSpec } from './spec.ts';

export interface GatewayRules {
  network: NetworkSpec;
  /** The hosts that are approved now. Unlike the rest, they can change while the sandbox runs. */
  approvedHosts(): string[];
  /** Whether a port of the owner's loopback may be reached. */
  isOpen(port: number): boolean;
}

const resolve: LookupFunction = (host, { all }, callback) =>
  void addressesOf(host).then(
    (addresses) => callback(null, all ? addresses : (addresses[0]?.address ?? ''), addresses[0]?.family),
    (error) => callback(error, []),
  );

/** Connects commands to the hosts that they may reach, through the owner's own proxy if there is one. */
export function createGateway(
  { network, approvedHosts, isOpen }: GatewayRules,
  onBlocked: (socket: Duplex, host: string) => void,
): Server {
  const { packageHosts, anyHost, upstream } = network;
  const isListed = (patterns: string[], host: string, port: number): boolean =>
    patterns.some((pattern) => matchesDomainPatternWithPort(host, port, pattern));
  // It refuses a name that leads to this machine or to a cloud's metadata service.
  const guard = createResolvedAddressGuard({ resolve: resolve as Resolver });

  return createHttpProxyServer({
    filter(port, spelled, socket) {
      const host = isValidHost(spelled) ? canonicalizeHost(spelled) : undefined;
      if (host === undefined) return false;
      // The owner's services are opened by port, never by host.
      if (isLoopbackName(host) || isLoopbackAddress(host)) return isOpen(port);
      if (isListed(packageHosts, host, port)) return true;
      // The guard judges only what a name resolves to, so an address is given one.
      const isOrdinary = !isIP(host) || guard.permits('address.invalid', host, port);
      if (isOrdinary && (anyHost || isListed(approvedHosts(), host, port))) return true;
      if (isOrdinary) onBlocked(socket, host);
      return false;
    },
    // The owner's own mirror may well be this machine under another name.
    lookupFor: (port) => (host, options, callback) =>
      (isListed(packageHosts, host, port) ? resolve : guard.lookupFor(port))(host, options, callback),
    parentProxy: resolveParentProxy(upstream),
  }).prependListener('connect', (_request, socket: Duplex) => flushBeforeClosing(socket));
}

/** The library destroys a tunnel as soon as its server hangs up, which would drop what the command has yet to read. */
function flushBeforeClosing(socket: Duplex): void {
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) =>
    !error && socket.writableEnded && !socket.writableFinished ? socket.once('finish', destroy) : destroy(error);
}
