import * as fc from 'fast-check';
import type { Runtime } from '../../src/core/bot/record.ts';
import { machineNews } from './actors/machines.ts';
import { createTeam, giveWork } from './actors/user.ts';
import { Dice } from './dice.ts';
import { drain } from './drain.ts';
import { takeStep } from './steps.ts';
import { World } from './world.ts';

const PROGRESS_EVERY = 5000;

/** fast-check shortens a failing history by leaving steps out. A smaller seed would be no simpler. */
const seed = fc.noBias(fc.noShrink(fc.integer()));

export interface Summary {
  histories: number;
  steps: number;
  commits: number;
  crashes: number;
}

/** Throws if a history breaks an invariant, with the shortest such history that it could find. */
export async function simulate(options: { runs: number; seed: number; mostSteps: number }): Promise<Summary> {
  const history = fc.tuple(seed, fc.noBias(fc.array(seed, { maxLength: options.mostSteps, size: 'max' })));
  const summary: Summary = { histories: 0, steps: 0, commits: 0, crashes: 0 };
  const property = fc.asyncProperty(history, async ([opening, steps]) => {
    const { tally } = await live(opening, steps);
    summary.histories++;
    summary.steps += steps.length;
    summary.commits += tally.commits;
    summary.crashes += tally.crashes;
    if (summary.histories % PROGRESS_EVERY === 0) console.log(JSON.stringify(summary));
  });
  await fc.assert(property, { numRuns: options.runs, seed: options.seed });
  return summary;
}

/** Lives through one history, and on until all is finished. */
export async function live(opening: number, steps: number[]): Promise<World> {
  const dice = new Dice(opening);
  const world = new World(runtimeOf(dice));
  try {
    await world.boot();
    if (world.runtime.machineName) await world.tell(machineNews(world, dice));
    await world.tell(createTeam(dice));
    await world.tell(giveWork(world, dice));
    for (const step of steps) await takeStep(world, new Dice(step, opening));
    await drain(world);
    return world;
  } catch (error) {
    const story = world.story.map((line) => `  ${typeof line === 'string' ? line : JSON.stringify(line)}`);
    throw new Error([(error as Error).message, ...story].join('\n'), { cause: error });
  }
}

function runtimeOf(dice: Dice): Runtime {
  return {
    maxRunning: 1 + dice.below(3),
    budgetUsd: 5,
    loosestMode: dice.chance(20) ? 'bypass' : 'guarded',
    sandbox: dice.chance(55),
    credentials: true,
    machineName: dice.chance(40) ? 'home' : undefined,
    quietHours: dice.chance(25) ? { from: 22 * 60 + 5, to: 8 * 60 } : undefined,
  };
}
