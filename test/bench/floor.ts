// The floor: the bare Agent SDK in a process of its own, with the product's built-in tools and sandbox settings.
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import { optionsOf } from '../../src/agents/claude/options.ts';
import { readProvider } from '../../src/agents/claude/provider.ts';
import { sandboxSpecOf } from '../../src/sandbox/spec.ts';
import { createPaths } from '../../src/system/paths.ts';
import { text } from '../rig/model/steps.ts';
import { createProject } from '../rig/project.ts';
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
const DESKS_AHEAD = 8;

export async function startFloor(): Promise<Contender> {
  const world = await startWorld({ start: false });
  const project = world.project('shop', PROJECT_FILES).path;
  const child = fork(join(import.meta.dirname, 'floor-process.mjs'), { env: world.env, execArgv: [] });
  await once(child, 'message');
  const order = (message: Order) => void child.send(message);
  let count = 0;
  const nextDesk = () => ({ prompt: `Do job ${++count}.`, options: optionsAt(world, project, count) });
  const desks = Array.from({ length: DESKS_AHEAD }, nextDesk);
  let running = 0;

  async function heard(prompt: string, type: News['type']) {
    for await (const [news] of on(child, 'message')) if (news.prompt === prompt && news.type === type) break;
    return performance.now();
  }

  return {
    world,
    turnToUser: text('Which one?'),
    async begin(steps) {
      if (running++ === 0) while (desks.length < DESKS_AHEAD) desks.push(nextDesk());
      const { prompt, options } = desks.shift() ?? nextDesk();
      // To the stand-in, a conversation without the team's tools is the lead's.
      world.model.lead(prompt, [...steps, text(FINAL_WORDS)]);
      const givenAt = performance.now();
      order({ type: 'begin', prompt, options, finalWords: FINAL_WORDS });
      return {
        givenAt,
        finished: heard(prompt, 'finished').finally(() => running--),
        listening: () => heard(prompt, 'listening').then(() => () => order({ type: 'say', prompt, words: USER_WORDS })),
        asking: () => heard(prompt, 'asking').then(() => () => order({ type: 'approve', prompt })),
      };
    },
    async close() {
      child.kill();
      await closeWorld(world);
    },
  };
}

/** The product's own options, less all that is the product's work: its prompt, its tools, its gate and its meter. */
function optionsAt({ env, paths }: World, project: string, number: number): Options {
  const layout = createPaths({ ...paths, envFile: join(paths.run, '.env') });
  // As long as the product's ids, since these paths are in every request.
  const team = { id: 'floor-web', project: { path: project } };
  const { limits, env: commandEnv } = sandboxSpecOf({ paths: layout, env }, team, `${team.id}-${number}`);
  for (const folder of limits.writable) mkdirSync(folder, { recursive: true });
  createProject(limits.workspace, PROJECT_FILES, env);
  const unused = () => Promise.reject(new Error('The floor has no gate'));
  const options = optionsOf({
    cwd: limits.workspace,
    // As for members, since it changes what the Bash tool is.
    env: { ...commandEnv, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
    provider: readProvider(env, layout.home),
    system: { append: '' },
    lasting: true,
    builtInTools: BUILT_IN_TOOLS,
    containment: { limits, sandboxed: true, gate: { screen: unused, ask: unused } },
  });
  return {
    ...options,
    hooks: undefined,
    canUseTool: undefined,
    includePartialMessages: false,
    permissionMode: 'acceptEdits',
    sandbox: { ...options.sandbox, autoAllowBashIfSandboxed: true },
  };
}
