import type { PackageSettings } from './package-settings.ts';

const ADDRESS = /https?:\/\/[^\s,|"'<>]+/g;

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::(\d+))?$/;

/** The hosts that this machine's package managers are set to use, each as `host` or `host:port`. */
export function packageHosts(settings: PackageSettings[]): string[] {
  const hosts = settings.flatMap(({ mirrors, otherMirrors = [], publicHosts, replaced }) => {
    const named = [...Object.values(mirrors), ...otherMirrors].flatMap((value) => addressesIn(value ?? '').map(hostOf));
    // Naming the public registry is no reason to lose the host that it serves its files from.
    const usesPublic = !replaced || named.some((host) => publicHosts.includes(host));
    return usesPublic ? [...named, ...publicHosts] : named;
  });
  return [...new Set(hosts)];
}

/** Variables that point a command at the same mirrors and CA files, whose own settings files may be hidden from it. */
export function mirrorVariables(settings: PackageSettings[]): Record<string, string> {
  return Object.fromEntries(
    settings
      .flatMap(({ mirrors, certificates }) => Object.entries({ ...mirrors, ...certificates }))
      .flatMap(([name, value]) => (value ? [[name, withoutCredentials(value)]] : [])),
  );
}

export function addressesIn(text: string): URL[] {
  return (text.match(ADDRESS) ?? []).flatMap((address) => URL.parse(address) ?? []);
}

/** For a `host:port` that is on this machine's loopback. */
export function loopbackPortOf(host: string): number | undefined {
  return Number(LOOPBACK_HOST.exec(host)?.[1]) || undefined;
}

/** Without a port, every service on this machine would count as the mirror. */
export function hostOf({ host, port, protocol }: URL): string {
  return LOOPBACK_HOST.test(host) && port === '' ? `${host}:${protocol === 'https:' ? 443 : 80}` : host;
}

export function withoutCredentials(text: string): string {
  return text.replace(ADDRESS, (address) => address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, ''));
}
