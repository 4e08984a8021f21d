import type { DescribeError } from '../core/ports.ts';
import type { Paths } from '../system/paths.ts';
import type { Secrets } from '../system/secrets.ts';

export interface WorkspaceContext {
  paths: Paths;
  secrets: Secrets;
  describeError: DescribeError;
  /** The bot's own environment. Commands at a desk get only an allow-listed part of it. */
  env: NodeJS.ProcessEnv;
}
