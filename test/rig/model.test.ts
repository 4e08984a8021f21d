import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSdkMcpServer, tool as defineTool, type Options, query } from '@anthropic-ai/claude-agent-sdk';
import { expect } from 'vitest';
import { z } from 'zod';
import { DEFAULT_SUMMARY } from './model/index.ts';
import { apiError, bash, report, test, text, type World, write } from './setup.ts';

/** Runs the real Claude Code for one prompt, and returns its result. */
async function claude({ env, paths }: World, prompt: string, options: Options) {
  const common: Options = { env, cwd: paths.run, settingSources: [], permissionMode: 'default' };
  for await (const event of query({ prompt, options: { ...common, ...options } })) {
    if (event.type === 'result') return event;
  }
  throw new Error('Claude Code ended without a result');
}

function asMember(): Options {
  const reportTool = defineTool(
    'report',
    'Report',
    { status: z.string(), summary: z.string() },
    async ({ summary }) => ({
      content: [{ type: 'text', text: `Noted: ${summary}` }],
    }),
  );
  return {
    tools: ['Bash', 'Write'],
    allowedTools: ['Bash', 'Write', 'mcp__team__report'],
    systemPrompt: { type: 'preset', preset: 'claude_code' },
    mcpServers: { team: createSdkMcpServer({ name: 'team', tools: [reportTool], alwaysLoad: true }) },
  };
}

test('a member follows its script through an error and across a resume', async ({ setUp }) => {
  const world = await setUp({ start: false });
  world.model.member('greeting', [
    [text('Writing it.'), write('hello.txt', 'hello')],
    apiError(529),
    bash('cat hello.txt'),
    ({ lastResult }) => report('done', lastResult),
    { ...text('Finished.'), usage: { output: 1000 } },
    text('Resumed.'),
  ]);

  const first = await claude(world, 'Write a greeting', asMember());
  expect(first).toMatchObject({ result: 'Finished.', usage: { output_tokens: 1060 } });
  expect(readFileSync(join(world.paths.run, 'hello.txt'), 'utf8')).toBe('hello');
  expect(world.model.requests.map(({ turn }) => turn)).toEqual([0, 1, 1, 2, 3]);
  expect(world.model.requests.at(-1)).toMatchObject({ role: 'member', lastResult: 'Noted: hello' });
  expect(await claude(world, 'Go on', { ...asMember(), resume: first.session_id })).toMatchObject({
    result: 'Resumed.',
  });
});

test('a member that is killed in mid-response gets the same step again', async ({ setUp }) => {
  const world = await setUp({ start: false });
  const { model, bot } = world;
  model.member('count', [bash('sleep 1'), () => new Promise(() => {})]);
  const killed = claude(world, 'Please count', asMember());
  const { session } = await model.request(({ turn }) => turn === 1);
  for (const { pid } of bot.claudes()) process.kill(pid, 'SIGKILL');
  await expect(killed).rejects.toThrow('SIGKILL');
  await world.processesGone();

  model.member('count', [bash('false'), text('Two.'), text('Too far.')]);
  expect(await claude(world, 'Go on', { ...asMember(), resume: session })).toMatchObject({ result: 'Two.' });
});

test('a call with no tools is the lead, and gets a summary', async ({ setUp }) => {
  const world = await setUp({ start: false });
  expect(await claude(world, 'Sum it up', { tools: [] })).toMatchObject({ result: DEFAULT_SUMMARY });
  expect(world.model.requests).toMatchObject([{ role: 'lead', firstPrompt: 'Sum it up' }]);
  expect((await fetch(`${world.model.url}/v1/models`, { headers: { 'x-api-key': 'wrong' } })).status).toBe(401);
});
