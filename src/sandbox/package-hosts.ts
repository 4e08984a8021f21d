import type { Environment } from '../system/environment.ts';
import { readPackageSettings } from './package-settings.ts';

const ADDRESS = /https?:\/\/[^\s,|"'<>]+/g;

export const LOOPBACK_HOST = /^(localhost|127(?:\.\d+){3})(?::(\d+))?$/;

/** The hosts that this machine's package managers are set to use, each as `host` or `host:port`. */
export function packageHosts(home: string, env: Environment): string[] {
  const hosts = readPackageSettings(home, env).flatMap(({ mirrors, otherMirrors = [], publicHosts, replaced }) => {
    const named = [...Object.values(mirrors), ...otherMirrors].flatMap((value) => hostsIn(value ?? ''));
    // Naming the public registry is no reason to lose the host that it serves its files from.
    const usesPublic = !replaced || named.some((host) => publicHosts.includes(host));
    return usesPublic ? [...named, ...publicHosts] : named;
  });
  return [...new Set(hosts)];
}

/** Variables that point a command at the same mirrors and CA files, whose own settings files may be hidden from it. */
export function mirrorVariables(home: string, env: Environment): Record<string, string> {
  return Object.fromEntries(
    readPackageSettings(home, env)
      .flatMap(({ mirrors, certificates }) => Object.entries({ ...mirrors, ...certificates }))
      .flatMap(([name, value]) => (value ? [[name, value.replace(ADDRESS, withoutCredentials)]] : [])),
  );
}

function hostsIn(text: string): string[] {
  return (text.match(ADDRESS) ?? [])
    .filter((address) => URL.canParse(address))
    .map((address) => {
      const { host, port, protocol } = new URL(address);
      // Without a port, every service on this machine would count as the mirror.
      return LOOPBACK_HOST.test(host) && port === '' ? `${host}:${protocol === 'https:' ? 443 : 80}` : host;
    });
}

function withoutCredentials(address: string): string {
  return address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
}
