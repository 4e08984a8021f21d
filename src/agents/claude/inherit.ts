import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { JobFolders } from '../../system/paths.ts';
import type { AgentDeps } from '../deps.ts';
import type { Conversation } from './conversation.ts';
import { fromHome, readJson, stateFile } from './provider.ts';

type Inherited = NonNullable<Conversation['inherited']>;

/** Members have no route to Discord, whatever the owner's own set-up has. */
const DISCORD = /discord/i;

const strings = z.record(z.string(), z.string()).optional();
const server = z.union([
  z.object({ command: z.string(), args: z.array(z.string()).default([]), env: strings }),
  z.object({ type: z.enum(['http', 'sse']), url: z.string(), headers: strings }),
]);
const ownerState = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

/** What `TEAMLEAD_INHERIT` lets members have of the owner's Claude Code set-up. */
export async function inherit(deps: AgentDeps, folders: JobFolders): Promise<Inherited & { memory?: string }> {
  const { configFolder } = deps.provider;
  const [memory, plugin] = await Promise.all([
    deps.inherit.includes('memory')
      ? readFile(join(configFolder, 'CLAUDE.md'), 'utf8').catch(() => undefined)
      : undefined,
    deps.inherit.includes('skills')
      ? copySkills(join(configFolder, 'skills'), join(folders.inbox, 'owner'))
      : undefined,
  ]);
  return { memory, plugin, servers: ownerServers(deps) };
}

/** As a plugin that holds nothing else, since the owner's settings would bring their hooks and plugins too. */
async function copySkills(from: string, plugin: string): Promise<string | undefined> {
  const skills = (await readdir(from).catch(() => [])).filter((name) => !DISCORD.test(name));
  for (const name of skills)
    await cp(join(from, name), join(plugin, 'skills', name), { recursive: true, dereference: true });
  return skills.length > 0 ? plugin : undefined;
}

export function ownerServers({ provider, paths, secrets, inherit }: AgentDeps): Inherited['servers'] {
  if (!inherit.includes('mcp')) return {};
  const servers: Inherited['servers'] = {};
  for (const [name, value] of Object.entries(
    readJson(stateFile(provider.env, paths.home), ownerState)?.mcpServers ?? {},
  )) {
    const config = server.safeParse(value).data;
    if (!config || DISCORD.test(JSON.stringify([name, config]))) continue;
    for (const secret of Object.values(('url' in config ? config.headers : config.env) ?? {})) secrets.add(secret);
    servers[name] =
      'url' in config
        ? config
        : { ...config, command: '/bin/sh', args: ['-c', fromHome('exec "$0" "$@"'), config.command, ...config.args] };
  }
  return servers;
}
