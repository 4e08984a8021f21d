// The least that a program can do to run Claude Code for someone else. `floor.ts` says what the messages are.
import { PassThrough } from 'node:stream';
import { query } from '@anthropic-ai/claude-agent-sdk/core';

const tasks = new Map();

async function run({ prompt, options, finalWords }) {
  const input = new PassThrough({ objectMode: true });
  const say = (content) => input.write({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null });
  const task = { say };
  const canUseTool = (_, updatedInput) =>
    new Promise((resolve) => {
      task.approve = () => resolve({ behavior: 'allow', updatedInput });
      process.send({ prompt, type: 'asking' });
    });
  tasks.set(prompt, task);
  say(prompt);
  for await (const { type, result } of query({ prompt: input, options: { ...options, canUseTool } })) {
    if (type !== 'result') continue;
    process.send({ prompt, type: result === finalWords ? 'finished' : 'listening' });
    if (result === finalWords) input.end();
  }
}

process.on('message', (order) =>
  order.type === 'begin' ? run(order) : tasks.get(order.prompt)[order.type](order.words),
);
process.on('disconnect', () => process.exit());
process.send('ready');
