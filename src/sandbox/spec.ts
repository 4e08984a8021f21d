import type { Environment } from '../system/environment.ts';
import type { JobFolders, Paths } from '../system/paths.ts';
import { commandEnvironment } from './environment.ts';
import { type Limits, limitsFor, type Occupant } from './limits.ts';
import { packageHosts } from './package-hosts.ts';

/** One desk, what may be touched from it, and the environment of commands run there. */
export interface SandboxSpec {
  folders: JobFolders;
  limits: Limits;
  env: Record<string, string>;
}

export function sandboxSpecOf(
  { paths, env }: { paths: Paths; env: Environment },
  team: { id: string; project?: { path: string } },
  folders: string,
  approvedHosts: string[] = [],
): SandboxSpec {
  const hosts = [...packageHosts(paths.home, env), ...approvedHosts];
  const occupant: Occupant = { folders, team: team.id, project: team.project?.path, hosts };
  return {
    folders: paths.job(folders),
    limits: limitsFor(paths, occupant),
    env: commandEnvironment(paths, env, occupant),
  };
}
