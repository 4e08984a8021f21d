import type { Destination, Words } from '../values.ts';
import type { Runtime } from './record.ts';

export type BotEvent =
  | { type: 'started'; runtime: Runtime }
  /** Only time has passed, which may let a queued task start. */
  | { type: 'tick' }
  /** From `teamlead notify`. */
  | ({ type: 'script-posted'; team: string } & Words)
  | { type: 'guild-joined'; destination: Destination };
