import type { AgentDeps } from '../agents/deps.ts';
import { MINUTE } from '../core/limits.ts';
import { noteMergesByHand } from '../core/outcomes/catch-up.ts';
import type { EngineClient, Projects } from '../core/ports.ts';

const LOOK_EVERY = 5 * MINUTE;

/** Nothing tells the bot that the user has merged a result themselves. Returns a function that stops the looking. */
export function watchMergesByHand(
  engine: EngineClient,
  projects: Projects,
  { clock, logger }: Pick<AgentDeps, 'clock' | 'logger'>,
): () => void {
  let cancel = clock.after(LOOK_EVERY, lookAndRepeat);

  function lookAndRepeat(): void {
    cancel = clock.after(LOOK_EVERY, lookAndRepeat);
    noteMergesByHand(engine, projects).catch((err) => logger.warn({ err }, 'merges by hand not noted'));
  }
  return () => cancel();
}
