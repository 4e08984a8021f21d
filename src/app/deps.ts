import type { Provider } from '../agents/claude/provider.ts';
import type { DescribeError } from '../core/ports.ts';
import type { Clock } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { Secrets } from '../system/secrets.ts';
import type { Lifetime } from './lifetime.ts';
import type { Configuration } from './settings/load.ts';

/** What a bot and a worker both start with. */
export interface AppDeps extends Configuration {
  botSecrets: string[];
  provider: Provider;
  secrets: Secrets;
  describeError: DescribeError;
  logger: Logger;
  clock: Clock;
  lifetime: Lifetime;
}
