// What most scenarios start from: one team, and short words for what its user and its members do.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Match, matches } from '../rig/match.ts';
import type { Files } from '../rig/project.ts';
import { serve } from '../rig/serve.ts';
import { bash, report, type Step, tool, type World } from '../rig/setup.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export const done = report('done', 'It is finished.');
export const ask = (question: string, options?: string[]) => tool('mcp__team__ask', { question, options });
export const send = (to: string, message: string) => tool('mcp__team__send', { to, message });
export const outside = (command: string) => bash(command, { dangerouslyDisableSandbox: true });
export const background = (command: string) => bash(command, { run_in_background: true });
export const read = (path: string) => tool('Read', { file_path: path });
export const access = (wanted: object) => tool('mcp__team__access', { why: 'The tests need it', ...wanted });

/** A command that says nothing until `release` is called for its task. */
export const silentCommand = bash('until [ -e ../tmp/go ]; do sleep 0.05; done');

/** A response that the model withholds until `open` is called. */
export function held(step: Step) {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { step: () => promise.then(() => step), open: () => resolve() };
}

export const contentOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** Variables for a bot whose owner has a proxy. That proxy itself answers for every host, such as `http://site.test`. */
export async function behindProxy(answer: Parameters<typeof serve>[0]) {
  const proxy = await serve(answer);
  onTestFinished(proxy.close);
  return { HTTP_PROXY: proxy.url, NO_PROXY: '127.0.0.1' };
}

/** Creates the team `web`. With `files`, it works on a project that holds them. */
export async function stage(world: World, { files, ...options }: { files?: Files } & Record<string, unknown> = {}) {
  const { discord, model } = world;
  const me = discord.owner;
  const project = world.project('shop', files);
  await me.command('create', { name: 'web', members: 'ann, bob, cat', ...(files && { project: 'shop' }), ...options });

  const isOn = (task: string) => (request: { role: string; firstPrompt: string }) =>
    request.role === 'member' && request.firstPrompt.includes(`<task>\n${task}`);
  const script = (task: string, steps: Step[]) => model.member(`<task>\n${task}`, steps);
  const requestsOf = (task: string) => model.requests.filter(isOn(task));
  const heard = (task: string, match: Match) =>
    model.request((request) => isOn(task)(request) && matches(request.text, match));
  const workspaceOf = async (task: string) => (await model.request(isOn(task))).cwd ?? '';

  /** The channel message that offers this button, once there is one. */
  const card = (button: string, match: Match = '', timeoutMs?: number) =>
    discord.message(({ buttons, content }) => buttons.includes(button) && matches(content, match), {
      channel: discord.channelId,
      timeoutMs,
    });

  return {
    me,
    project,
    script,
    requestsOf,
    /** What each of the task's steps answered, in order. */
    resultsOf: (task: string) => requestsOf(task).flatMap(({ turn, lastResult }) => (turn > 0 ? lastResult : [])),
    heard,
    workspaceOf,
    card,
    assign(task: string, steps: Step[], extra: Record<string, unknown> = {}) {
      script(task, steps);
      return me.command('assign', { task, ...extra });
    },
    outcome: (number: number, timeoutMs?: number) => card('Details', `#${number} done`, timeoutMs),
    thread: (number: number) =>
      discord.until(() => discord.threads().find(({ name }) => name.startsWith(`#${number} `))?.id),
    tap: async (button: string, match?: Match) => me.tap(await card(button, match), button),
    /** Resolves once the task is inside `silentCommand`. */
    async inSilentCommand(task: string) {
      await workspaceOf(task);
      await world.eventually(() => world.bot.processes().some(({ command }) => command === 'sleep 0.05'));
    },
    async release(task: string) {
      writeFileSync(join(await workspaceOf(task), '../tmp/go'), '');
    },
    leadRequests: () => model.requests.filter(({ role }) => role === 'lead'),
  };
}
