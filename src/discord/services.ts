import type { EngineClient, MemberLogs, Projects } from '../core/ports.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Mask } from './message/markdown.ts';

/** What the Discord side is given by the rest of the bot. */
export interface Services {
  engine: EngineClient;
  projects: Projects;
  logs: MemberLogs;
  clock: Clock;
  logger: Logger;
  mask: Mask;
  uploadsFolder: string;
}
