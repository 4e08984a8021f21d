import type { Clock, Ledger, Logger, MemberLogs, Projects } from '../team/ports.ts';
import type { Mask } from './message/markdown.ts';

/** What the Discord side is given by the rest of the bot. */
export interface Services {
  ledger: Ledger;
  projects: Projects;
  logs: MemberLogs;
  clock: Clock;
  logger: Logger;
  mask: Mask;
  uploadsFolder: string;
}
