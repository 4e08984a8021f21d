import { commandEnvironment } from '../sandbox/environment.ts';
import { type Limits, limitsFor } from '../sandbox/limits.ts';
import { packageHosts } from '../sandbox/package-hosts.ts';
import type { Desk, Places } from '../sandbox/places.ts';
import type { Secrets } from '../sandbox/secrets.ts';
import type { Clock, Ledger, Logger, MemberLogs } from '../team/ports.ts';
import type { Team } from '../team/records/team.ts';
import type { Provider } from './provider.ts';

export type Inheritance = 'memory' | 'skills' | 'mcp';

/** What members and the lead are given to work with. */
export interface Crew {
  places: Places;
  secrets: Secrets;
  /** The bot's own. Children get only what is picked from it. */
  env: Record<string, string | undefined>;
  provider: Provider;
  sandboxed: boolean;
  clock: Clock;
  logger: Logger;
  logs: MemberLogs;
  ledger: Ledger;
  model?: string;
  leadModel?: string;
  inherit: Inheritance[];
}

/** One desk, what may be touched from it, and the environment of commands run there. */
export interface Workplace {
  desk: Desk;
  limits: Limits;
  env: Record<string, string>;
}

export function workplaceOf({ places, env }: Crew, team: Team, desk: string, approvedHosts: string[] = []): Workplace {
  const occupant = { desk, team: team.id, project: team.project?.path };
  return {
    desk: places.desk(desk),
    limits: limitsFor(places, { ...occupant, hosts: [...packageHosts(places.home, env), ...approvedHosts] }),
    env: commandEnvironment(places, env, occupant),
  };
}
