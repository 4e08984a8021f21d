// The floor: the bare Agent SDK in a process of its own, with no sandbox.
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import { optionsOf } from '../../src/agents/claude/options.ts';
import { readProvider } from '../../src/agents/claude/provider.ts';
import { text } from '../rig/model/steps.ts';
import { startWorld, type World } from '../rig/world.ts';
import { type Contender, FINAL_WORDS, PROJECT_FILES, USER_WORDS } from './contender.ts';
import { closeWorld } from './product.ts';

/** What `floor-process.mjs` is told, and what it tells. Each is about the task with that prompt. */
export type Order = { prompt: string } & (
  | { type: 'begin'; options: Options; finalWords: string }
  | { type: 'say'; words: string }
  | { type: 'approve' }
);
export type News = { prompt: string; type: 'asking' | 'listening' | 'finished' };

/** As many as can start at once, so that making them is never timed: the floor does not clone. */
const PROJECTS_AHEAD = 8;
/** Claude Code's own versions of the tools that a member has. */
const TOOLS = ['Bash', 'Read', 'Write', 'Edit', 'WebFetch', 'WebSearch'];

export async function startFloor(): Promise<Contender> {
  const world = await startWorld({ start: false });
  const child = fork(join(import.meta.dirname, 'floor-process.mjs'), { env: world.env, execArgv: [] });
  await once(child, 'message');
  const order = (message: Order) => void child.send(message);
  let count = 0;
  const nextJob = () => ({
    prompt: `Do job ${++count}.`,
    options: optionsIn(world.project(`shop-${count}`, PROJECT_FILES).path, world),
  });
  const jobs = Array.from({ length: PROJECTS_AHEAD }, nextJob);
  let running = 0;

  async function timeOf(prompt: string, type: News['type']) {
    for await (const [news] of on(child, 'message')) if (news.prompt === prompt && news.type === type) break;
    return performance.now();
  }

  return {
    world,
    turnToUser: text('Which one?'),
    async begin(steps) {
      if (running++ === 0) while (jobs.length < PROJECTS_AHEAD) jobs.push(nextJob());
      const { prompt, options } = jobs.shift() ?? nextJob();
      // To the stand-in, a conversation without the team's tools is the lead's.
      world.model.lead(prompt, [...steps, text(FINAL_WORDS)]);
      const givenAt = performance.now();
      order({ type: 'begin', prompt, options, finalWords: FINAL_WORDS });
      return {
        givenAt,
        finished: timeOf(prompt, 'finished').finally(() => running--),
        listening: () =>
          timeOf(prompt, 'listening').then(() => () => order({ type: 'say', prompt, words: USER_WORDS })),
        asking: () => timeOf(prompt, 'asking').then(() => () => order({ type: 'approve', prompt })),
      };
    },
    async close() {
      child.kill();
      await closeWorld(world);
    },
  };
}

/**
 * The product's lean settings, less all that is the product's work: its prompt, its tools, its gate, its meter and its
 * sandbox.
 */
function optionsIn(cwd: string, { env, paths }: World): Options {
  return {
    ...optionsOf({
      cwd,
      env,
      provider: readProvider(env, paths.home),
      system: { append: '' },
      lasting: true,
      builtInTools: TOOLS,
    }),
    includePartialMessages: false,
    permissionMode: 'acceptEdits',
  };
}
