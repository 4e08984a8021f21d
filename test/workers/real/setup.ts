import { expect } from 'vitest';
import { needsSandbox } from '../../rig/setup.ts';
import { type Cluster, startCluster } from '../../rig/workers/cluster.ts';

/** The bot has no slots of its own, so all work is a worker's. */
export const test = needsSandbox.extend<{ cluster: Cluster }>({
  async cluster({ onTestFailed }, use) {
    const cluster = await startCluster({ env: { TEAMLEAD_MAX_RUNNING: '0' } });
    onTestFailed(() => console.error(cluster.report()));
    await use(cluster);
    await cluster.close();
    expect(cluster.world.violations()).toEqual([]);
  },
});

export async function statusOf({ world }: Cluster) {
  return JSON.parse((await world.cli(['status', '--json'])).stdout);
}
