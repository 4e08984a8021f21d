import type { Event, Receipt } from '../core/events.ts';
import type { Clones, DescribeError, EngineClient, MemberLogs } from '../core/ports.ts';
import type { Team } from '../core/teams/record.ts';
import type { SandboxDeps } from '../sandbox/team-spec.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Secrets } from '../system/secrets.ts';
import type { Provider } from './claude/provider.ts';

export type Inheritance = 'memory' | 'skills' | 'mcp';

/** What members and reviewers are given to work with, on any machine. */
export interface AgentDeps extends SandboxDeps {
  secrets: Secrets;
  describeError: DescribeError;
  provider: Provider;
  /** Whether the sandbox works on this machine. */
  sandboxed: boolean;
  clock: Clock;
  logger: Logger;
  logs: Pick<MemberLogs, 'write'>;
  /** For an event that is about a task, and not about one of its jobs. */
  record(task: string, event: Event): Promise<Receipt>;
  /** The team as a model reads it. */
  board(team: Team): Promise<string>;
  clones: Clones;
  model?: string;
  leadModel?: string;
  inherit: Inheritance[];
}

/** The lead runs only on the bot, which has the state. */
export interface LeadDeps extends AgentDeps {
  engine: EngineClient;
}
