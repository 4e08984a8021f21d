import { expect, test } from 'vitest';
import { isRefusedToAll } from '../../../src/agents/claude/single-turn.ts';
import { apiError, usageLimit } from '../../rig/model/index.ts';
import { converse, setUpClaude } from './converse.ts';

test('a limit on one family of models is reported once, with its name and its end', async () => {
  const { model, conversation } = await setUpClaude(({ subscription }) => subscription);
  const retryAt = Date.UTC(2100, 0);
  model.failAll(usageLimit('opus', retryAt));

  const events = await converse({ ...conversation, model: 'opus' }, 'trouble');
  expect(events.filter((event) => 'detail' in event)).toMatchObject([{ cause: 'limit', family: 'opus', retryAt }]);
});

test('a refusal is laid to the account only if the smallest call meets it too', async () => {
  const { model, conversation } = await setUpClaude();
  expect(await isRefusedToAll(400, conversation)).toBe(false);
  model.failAll(apiError(400));
  expect(await isRefusedToAll(400, conversation)).toBe(true);
});
