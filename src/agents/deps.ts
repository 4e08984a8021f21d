import type { Clones, DescribeError, EngineClient, MemberLogs } from '../core/ports.ts';
import type { SandboxDeps } from '../sandbox/team-spec.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Secrets } from '../system/secrets.ts';
import type { Provider } from './claude/provider.ts';

export type Inheritance = 'memory' | 'skills' | 'mcp';

/** What members and the lead are given to work with. */
export interface AgentDeps extends SandboxDeps {
  secrets: Secrets;
  describeError: DescribeError;
  provider: Provider;
  /** Whether the sandbox works on this machine. */
  sandboxed: boolean;
  clock: Clock;
  logger: Logger;
  logs: MemberLogs;
  engine: EngineClient;
  clones: Clones;
  model?: string;
  leadModel?: string;
  inherit: Inheritance[];
}
