import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Conversation } from '../../../src/agents/claude/conversation.ts';
import type { ClaudeEvent } from '../../../src/agents/claude/events.ts';
import { readProvider } from '../../../src/agents/claude/provider.ts';
import { startSession } from '../../../src/agents/claude/session.ts';
import { type Model, startModel } from '../../rig/model/index.ts';
import { type Files, writeFiles } from '../../rig/project.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';

type Variables = Record<string, string | undefined>;

/** A scripted model, and a conversation with it for an owner who has these variables and these files at home. */
export async function setUpClaude(variables: (model: Model) => Variables = () => ({}), files: Files = {}) {
  const model = await startModel();
  onTestFinished(model.close);
  const { home } = scratchPaths();
  writeFiles(home, files);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ...variables(model),
  };
  const cwd = join(home, 'projects');
  const conversation: Conversation = { cwd, env, provider: readProvider(env, home), system: { replace: 'Be brief.' } };
  return { model, home, conversation };
}

/** Runs the real Claude Code until the first event of this type, and gives all that it reported. */
export async function converse(conversation: Conversation, until: ClaudeEvent['type']) {
  const events: ClaudeEvent[] = [];
  const over = Promise.withResolvers<void>();
  const session = startSession(conversation, {
    onEvent(event) {
      events.push(event);
      if ([until, 'turn-ended', 'trouble', 'refused', 'crashed'].includes(event.type)) over.resolve();
    },
  });
  session.say('Hello');
  await over.promise;
  await session.end();
  return events;
}
