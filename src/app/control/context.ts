import type { Provider } from '../../agents/claude/provider.ts';
import type { LastHeard } from '../../core/machines/record.ts';
import type { EngineClient, Projects } from '../../core/ports.ts';
import type { Clock } from '../../system/clock.ts';
import type { Paths } from '../../system/paths.ts';
export interface ControlContext {
  engine: EngineClient;
  projects: Projects;
  provider: Provider;
  paths: Paths;
  clock: Clock;
  lastHeard: LastHeard;
}
