import type { EngineClient, Projects } from '../ports.ts';
import { isWaiting } from './record.ts';
/** The user may have merged a result by hand, which only their repository knows. Call it before showing what waits. */
export async function noteMergesByHand(engine: EngineClient, projects: Pick<Projects, 'mergedAmong'>): Promise<void> {
  const merged = await projects.mergedAmong(Object.values(engine.state().outcomes).filter(isWaiting));
  await Promise.all(merged.map((outcome) => engine.submit({ type: 'outcome-measured', outcome })));
}
