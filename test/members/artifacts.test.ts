import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keepArtifacts } from '../../src/members/artifacts.ts';
import { explainRefusal } from '../../src/members/refusals.ts';
import { LIMITS } from '../../src/team/limits.ts';
import { writeFiles } from '../rig/project.ts';
import { scratchPlaces } from '../sandbox/scratch.ts';

test('one artifact too many is refused with the limit, before any is copied', async () => {
  const places = scratchPlaces();
  const { workspace } = places.desk('t1-1');
  const folder = places.artifacts('t1-1');
  const names = Array.from({ length: LIMITS.artifacts + 1 }, (_, index) => `shot-${index}.png`);
  writeFiles(workspace, Object.fromEntries(names.map((name) => [name, 'pixels'])));

  const told = await keepArtifacts(names, workspace, folder).catch(explainRefusal);
  expect(told).toBe(`Over the limit: artifacts is at most ${LIMITS.artifacts}.`);
  expect(existsSync(folder)).toBe(false);
  expect(await keepArtifacts(names.slice(1), workspace, folder)).toHaveLength(LIMITS.artifacts);
});
