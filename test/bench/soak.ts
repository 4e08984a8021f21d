// Real tasks by the thousand in one bot, to see what grows.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { bash, write } from '../rig/model/steps.ts';
import type { World } from '../rig/world.ts';
import { diskUse, openFiles, ownMemory } from './footprint.ts';
import { MEMBERS, startProduct } from './product.ts';
import { tableRow } from './table.ts';

const SAMPLES = 5;
const SETTLE_MS = 20_000;
const TMP = '/tmp';

/** Each task runs a sandboxed command, writes a file, passes a check and is summarised. Eight run at a time. */
export async function soak(tasks: number) {
  const inTmpBefore = new Set(readdirSync(TMP));
  const product = await startProduct({ check: 'test -s note.txt' });
  const { world } = product;
  const rounds = Math.ceil(tasks / MEMBERS.length);
  try {
    for (let round = 1; round <= rounds; round++) {
      const steps = [bash('echo working'), write('note.txt', `Round ${round}\n`)];
      await Promise.all(MEMBERS.map(async () => (await product.begin(steps)).finished));
      // The stand-in would otherwise hold on to every conversation.
      world.model.requests.length = 0;
      if (round > 1 && round < rounds && round % Math.ceil(rounds / SAMPLES) !== 0) continue;
      await delay(SETTLE_MS);
      const sample = { Tasks: round * MEMBERS.length, ...(await sampleOf(world, inTmpBefore)) };
      if (round === 1) console.log(tableRow(Object.keys(sample), { isHeader: true }));
      console.log(tableRow(Object.values(sample)));
    }
  } finally {
    await product.close();
  }
}

async function sampleOf(world: World, inTmpBefore: Set<string>) {
  const { data, home, projects } = world.paths;
  const leftInTmp = readdirSync(TMP).filter((name) => !inTmpBefore.has(name) && !name.startsWith('rig-'));
  return {
    'Anonymous memory, MiB': ownMemory(world),
    'Open files': openFiles(world),
    'Child processes': world.bot.processes().length,
    'Data, MiB': await diskUse(data),
    'Transcripts, MiB': await diskUse(join(home, '.claude/projects')),
    'All of home, MiB': await diskUse(home),
    'Project, MiB': await diskUse(projects),
    'New in /tmp': leftInTmp.length,
    'Their size, MiB': await diskUse(...leftInTmp.map((name) => join(TMP, name))),
  };
}
