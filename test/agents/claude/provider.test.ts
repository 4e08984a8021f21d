import { expect, test } from 'vitest';
import { readProvider } from '../../../src/agents/claude/provider.ts';
import { writeFiles } from '../../rig/project.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';

test("provider variables come from the owner's settings too, and the environment wins", () => {
  const { home } = scratchPaths();
  const env = { ANTHROPIC_BASE_URL: 'http://settings.test', ANTHROPIC_AUTH_TOKEN: 'made-up', DISCORD_TOKEN: 'another' };
  writeFiles(home, { '.claude/settings.json': `\uFEFF${JSON.stringify({ env })}` });

  expect(readProvider({ ANTHROPIC_BASE_URL: 'http://env.test', ANTHROPIC_AUTH_TOKEN: '' }, home)).toMatchObject({
    secrets: ['made-up'],
    hasCredentials: true,
    env: expect.toSatisfy((passed) => passed.ANTHROPIC_BASE_URL === 'http://env.test' && !('DISCORD_TOKEN' in passed)),
  });
});

test("a cloud's keys are passed on only if that cloud serves the model", () => {
  const { home } = scratchPaths();
  const keys = { AWS_SECRET_ACCESS_KEY: 'made-up' };

  expect(readProvider(keys, home)).toMatchObject({ secrets: [], hasCredentials: false });
  expect(readProvider({ ...keys, CLAUDE_CODE_USE_BEDROCK: '1' }, home)).toMatchObject({
    env: keys,
    secrets: ['made-up'],
  });
});
