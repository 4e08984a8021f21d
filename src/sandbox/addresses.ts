import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';

const KEPT_MS = 30_000;

const recent = new Map<string, Promise<LookupAddress[]>>();

/**
 * Behind a proxy, an install may connect once for each package. Looking the host up each time trips a resolver's rate
 * limit, and every lost answer then holds one of Node's four worker threads for five seconds.
 */
export function addressesOf(host: string): Promise<LookupAddress[]> {
  return recent.getOrInsertComputed(host, () => {
    const forget = (): boolean => recent.delete(host);
    const addresses = lookup(host, { all: true });
    addresses.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    return addresses;
  });
}
