import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keepArtifacts } from '../../../src/agents/member/artifacts.ts';
import { explainRefusal } from '../../../src/agents/member/prompts/messages.ts';
import { LIMITS } from '../../../src/core/limits.ts';
import { openSandbox } from '../../../src/sandbox/sandbox.ts';
import { sandboxSpecOf } from '../../../src/sandbox/spec.ts';
import { writeFiles } from '../../rig/project.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';

test('one artifact too many is refused with the limit, before any is copied', async () => {
  const paths = scratchPaths();
  const { workspace } = paths.job('t1-1');
  const folder = paths.artifacts('t1-1');
  const names = Array.from({ length: LIMITS.artifacts + 1 }, (_, index) => `shot-${index}.png`);
  writeFiles(workspace, Object.fromEntries(names.map((name) => [name, 'pixels'])));

  const spec = sandboxSpecOf(
    { paths, env: { PATH: process.env.PATH } },
    { job: 't1-1', repository: workspace, confined: false },
  );
  await using sandbox = await openSandbox(spec);
  const source = { spec, files: async () => sandbox };

  const told = await keepArtifacts(names, source, folder).catch(explainRefusal);
  expect(told).toBe(`Over the limit: artifacts is at most ${LIMITS.artifacts}.`);
  expect(existsSync(folder)).toBe(false);
  expect(await keepArtifacts(names.slice(1), source, folder)).toHaveLength(LIMITS.artifacts);
});
