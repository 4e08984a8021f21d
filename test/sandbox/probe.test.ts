import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { probeSandbox } from '../../src/sandbox/probe.ts';
import { writeFiles } from '../rig/project.ts';
import { confinedTest, linuxTest, SYSTEM_PATH } from './open.ts';
import { scratchPaths } from './scratch.ts';

confinedTest('passes, and leaves nothing, even if the bot is installed in the projects folder', async () => {
  const paths = { ...scratchPaths(), projects: process.cwd() };
  expect(await probeSandbox({ paths, env: { PATH: SYSTEM_PATH } })).toEqual({ works: true });
  expect(readdirSync(paths.work)).toEqual([]);
});

linuxTest('names what to install', async () => {
  const paths = scratchPaths();
  expect(await probeSandbox({ paths, env: { PATH: paths.home } })).toMatchObject({ works: false, missing: 'bwrap' });
});

linuxTest('says what the system said when it denies user namespaces', async () => {
  const paths = scratchPaths();
  writeFiles(paths.home, {
    'bin/bwrap': `#!/bin/sh\nPATH=${SYSTEM_PATH}\nexec bwrap --unshare-user --disable-userns --dev-bind / / bwrap "$@"`,
  });
  expect(await probeSandbox({ paths, env: { PATH: `${paths.home}/bin:${SYSTEM_PATH}` } })).toEqual({
    works: false,
    detail: expect.stringMatching(/^bwrap: .*namespace/),
  });
});
