import type { Event } from '../../../src/core/events.ts';
import type { Dice } from '../dice.ts';
import type { World } from '../world.ts';

const NAMES = ['gpu', 'mac'] as const;

/** A worker starts, is heard again, restarts or falls silent. */
export function machineNews(world: World, dice: Dice): Event {
  const name = dice.pick(NAMES);
  const known = world.state.machines[name];
  if (known?.status === 'up' && dice.chance(60))
    return { type: 'machine-silent', name, lastHeard: world.bot.clock.now() };
  const boot = known && dice.chance(50) ? known.boot : world.unique('boot');
  return { type: 'machine-joined', name, slots: known?.slots ?? 1 + dice.below(2), boot };
}

export function anyMachine({ state }: World, dice: Dice): string | undefined {
  return dice.chance(50) ? dice.pick(Object.keys(state.machines)) : undefined;
}
