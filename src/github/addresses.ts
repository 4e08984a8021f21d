import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { type Environment, searchPath } from '../system/environment.ts';
import type { IssueLink, Repository } from './types.ts';

const OWNER_AND_NAME = String.raw`(?<owner>[\w-]+)/(?<name>(?!\.\.?(?:/|$))[\w.-]+?)`;
const REMOTE_PATH = new RegExp(String.raw`^/?${OWNER_AND_NAME}(?:\.git)?/?$`);
const SCP_FORM = /^(?:[^@/]+@)?(?<host>\w[\w.-]*):(?!\/\/)(?<path>.+)$/;

/** The site that an API serves. Enterprise Server has its API under a path, and the others on a subdomain. */
export function siteOf(apiUrl: string): URL {
  const api = new URL(apiUrl);
  return new URL(api.pathname === '/' ? api.origin.replace('://api.', '://') : api.origin);
}

export async function repositoryOf(
  remoteUrl: string,
  site: URL,
  owner: { env: Environment; home: string },
): Promise<Repository | undefined> {
  const scp = SCP_FORM.exec(remoteUrl.trim())?.groups;
  const url = URL.parse(scp ? `ssh://${scp.host}/${scp.path}` : remoteUrl);
  const repository = url && REMOTE_PATH.exec(url.pathname.slice(1))?.groups;
  if (!repository?.owner || !repository.name || !url) return undefined;

  const isSshHost = (host?: string): boolean => host === site.hostname || host === `ssh.${site.hostname}`;
  const isOnSite = url.protocol.includes('ssh')
    ? isSshHost(url.hostname.toLowerCase()) || isSshHost(await resolveSshAlias(url.hostname, owner))
    : /^(https?|git):$/.test(url.protocol) && [site.host, `www.${site.host}`].includes(url.host);
  return isOnSite ? { owner: repository.owner, name: repository.name } : undefined;
}

/** People with two accounts give the host a second name. `ssh -G` prints its settings without connecting. */
async function resolveSshAlias(alias: string, owner: { env: Environment; home: string }): Promise<string | undefined> {
  const config = join(owner.home, '.ssh', 'config');
  if (!existsSync(config)) return undefined;
  const env = { PATH: searchPath(owner.env), HOME: owner.home };
  const options = { env, extendEnv: false, reject: false, stdin: 'ignore', timeout: 5000 } as const;
  const { stdout = '' } = await execa('ssh', ['-G', '-F', config, '--', alias], options);
  return /^hostname (.+)$/m.exec(stdout)?.[1];
}

/** Each issue or pull request once, in the order of the text. */
export function linksIn(text: string, site: URL): IssueLink[] {
  // The look-behind keeps out another host that ends like this one, or has it in its path.
  const start = String.raw`(?<![\w./@-])(?:https?://)?(?:www\.)?${RegExp.escape(site.host)}`;
  const link = new RegExp(
    String.raw`${start}/${OWNER_AND_NAME}/(?:issues|pull)/(?<number>[1-9]\d{0,8})(?![a-z\d])`,
    'gi',
  );
  const links = new Map<string, IssueLink>();
  for (const match of text.matchAll(link)) {
    const { owner = '', name = '', number } = match.groups ?? {};
    links.getOrInsert(`${owner}/${name}/${number}`.toLowerCase(), {
      repository: { owner, name },
      number: Number(number),
    });
  }
  return [...links.values()];
}

export function pathOf({ owner, name }: Repository): string {
  return `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
}
