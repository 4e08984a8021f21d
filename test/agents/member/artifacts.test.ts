import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keepArtifacts } from '../../../src/agents/member/artifacts.ts';
import { explainRefusal } from '../../../src/agents/member/refusals.ts';
import { LIMITS } from '../../../src/core/limits.ts';
import { writeFiles } from '../../rig/project.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';

test('one artifact too many is refused with the limit, before any is copied', async () => {
  const paths = scratchPaths();
  const { workspace } = paths.job('t1-1');
  const folder = paths.artifacts('t1-1');
  const names = Array.from({ length: LIMITS.artifacts + 1 }, (_, index) => `shot-${index}.png`);
  writeFiles(workspace, Object.fromEntries(names.map((name) => [name, 'pixels'])));

  const told = await keepArtifacts(names, workspace, folder).catch(explainRefusal);
  expect(told).toBe(`Over the limit: artifacts is at most ${LIMITS.artifacts}.`);
  expect(existsSync(folder)).toBe(false);
  expect(await keepArtifacts(names.slice(1), workspace, folder)).toHaveLength(LIMITS.artifacts);
});
