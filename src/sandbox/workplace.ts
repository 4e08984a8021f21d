import { commandEnvironment } from './environment.ts';
import { type Limits, limitsFor, type Occupant } from './limits.ts';
import { packageHosts } from './package-hosts.ts';
import type { Environment } from './package-settings.ts';
import type { Desk, Places } from './places.ts';

/** One desk, what may be touched from it, and the environment of commands run there. */
export interface Workplace {
  desk: Desk;
  limits: Limits;
  env: Record<string, string>;
}

export function workplaceOf(
  { places, env }: { places: Places; env: Environment },
  team: { id: string; project?: { path: string } },
  desk: string,
  approvedHosts: string[] = [],
): Workplace {
  const hosts = [...packageHosts(places.home, env), ...approvedHosts];
  const occupant: Occupant = { desk, team: team.id, project: team.project?.path, hosts };
  return {
    desk: places.desk(desk),
    limits: limitsFor(places, occupant),
    env: commandEnvironment(places, env, occupant),
  };
}
