import type { DescribeError, EngineClient, MemberLogs } from '../core/ports.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Paths } from '../system/paths.ts';
import type { Secrets } from '../system/secrets.ts';
import type { Provider } from './claude/provider.ts';

export type Inheritance = 'memory' | 'skills' | 'mcp';

/** What members and the lead are given to work with. */
export interface AgentDeps {
  paths: Paths;
  secrets: Secrets;
  describeError: DescribeError;
  /** The bot's own. Children get only what is picked from it. */
  env: Record<string, string | undefined>;
  provider: Provider;
  sandboxed: boolean;
  clock: Clock;
  logger: Logger;
  logs: MemberLogs;
  engine: EngineClient;
  model?: string;
  leadModel?: string;
  inherit: Inheritance[];
}
