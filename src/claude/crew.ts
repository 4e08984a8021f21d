import type { Places } from '../sandbox/places.ts';
import type { Secrets } from '../sandbox/secrets.ts';
import type { Clock, Ledger, Logger, MemberLogs } from '../team/ports.ts';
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
