// The built product on the rig, started as its owner would start it.
import { join } from 'node:path';
import { DIST } from '../rig/bot-process.ts';
import { report, tool } from '../rig/model/steps.ts';
import { startWorld, type World } from '../rig/world.ts';
import { type Contender, FINAL_WORDS, PROJECT_FILES, USER_WORDS } from './contender.ts';

const TIMEOUT_MS = 10 * 60_000;

export const startCommand = (dist: string) => [process.execPath, join(dist, 'src/cli/main.js'), 'start'];

export const MEMBERS = ['ann', 'bob', 'cat', 'dan', 'eve', 'fay', 'gus', 'hal'];

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** Starts the bot with one team of eight, `web`, on a small project. */
export async function startProduct(settings: Record<string, string> = {}) {
  const world = await startWorld({ command: startCommand(DIST) });
  const { discord, model } = world;
  const me = discord.owner;
  world.project('shop', PROJECT_FILES);
  await me.command('create', { name: 'web', members: MEMBERS.join(), project: 'shop', ...settings });
  const cardWith = (button: string) => discord.message(({ buttons }) => buttons.includes(button));
  let count = 0;

  return {
    world,
    turnToUser: tool('mcp__team__ask', { question: 'Which one?', options: ['First'] }),
    async begin(steps) {
      const number = ++count;
      const task = `Do job ${number}.`;
      model.member(task, [...steps, report('done', FINAL_WORDS)]);
      const finished = postedAt(world, `#${number} done`);
      // A row may end its bot without waiting for the task.
      finished.catch(() => {});
      const givenAt = performance.now();
      await me.command('assign', { task, team: 'web' });
      const thread = () => discord.threads().find(({ name }) => name.startsWith(`#${number} `))?.id ?? '';
      return {
        givenAt,
        finished,
        listening: () => cardWith('First').then(() => () => void me.write(thread(), USER_WORDS)),
        asking: () => cardWith('Approve').then((card) => () => void me.tap(card, 'Approve')),
      };
    },
    close: () => closeWorld(world),
  } satisfies Contender;
}

/** When a message with these words is next posted. It reads each request once, so a long history costs it nothing. */
export async function postedAt({ discord }: World, words: string) {
  let seen = discord.requests.length;
  const isPosted = () => {
    const fresh = discord.requests.slice(seen);
    seen += fresh.length;
    return fresh.some(({ method, body }) => method === 'POST' && JSON.stringify(body ?? '').includes(words));
  };
  await discord.until(isPosted, { what: `a post with "${words}"`, timeoutMs: TIMEOUT_MS });
  return performance.now();
}

/** A figure from a run that broke one of the stand-ins' rules is worth nothing. */
export async function closeWorld(world: World) {
  await world.close();
  const problems = [...world.discord.violations, ...world.model.errors];
  if (problems.length) throw new Error(`The stand-ins object:\n${problems.join('\n')}`);
}
