import type { Places } from '../sandbox/places.ts';
import type { Secrets } from '../sandbox/secrets.ts';

export interface WorkspaceContext {
  places: Places;
  secrets: Secrets;
  /** The bot's own environment. Commands at a desk get only an allow-listed part of it. */
  env: NodeJS.ProcessEnv;
}
