import { refuse } from '../../core/errors.ts';
import type { Repository } from '../repository.ts';
/** A project's remotes as its git settings have them. */
export interface RemoteSettings {
  /** By name, as written: git applies its own rewriting when it uses one. */
  urls: Map<string, string>;
  get(key: string): string | undefined;
  all(key: string): string[];
}

export async function readRemoteSettings({ git }: Repository): Promise<RemoteSettings> {
  const listing = (await git.ask(['config', '-z', '--get-regexp', '^(remote|branch)\\.'])) ?? '';
  const entries = listing.split('\0').map((entry) => entry.split('\n', 2) as [string, string]);
  const all = (wanted: string): string[] => entries.flatMap(([key, value]) => (key === wanted ? value : []));
  const urls = entries.toReversed().flatMap(
    ([key, url]) =>
      /^remote\.(.+)\.url$/
        .exec(key)
        ?.slice(1)
        .map((name) => [name, url] as const) ?? [],
  );
  return { urls: new Map(urls), all, get: (key) => all(key).at(-1) };
}

/** What git is to be given for a repository, `owner/name`, on the host of a remote: the remote, if that is it. */
export function addressOf({ urls }: RemoteSettings, remote: string, repository: string): string {
  const url = urls.get(remote) ?? refuse({ code: 'no-remote' });
  const address = url.replace(/[^/:]+\/[^/]+?(?=(\.git)?\/?$)/, () => repository);
  const isSame = ([, other]: [string, string]): boolean => other.toLowerCase() === address.toLowerCase();
  return [[remote, url] as [string, string], ...urls].find(isSame)?.[0] ?? address;
}
