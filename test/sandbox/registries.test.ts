import { expect, test } from 'vitest';
import type { Machine } from '../../src/sandbox/environment.ts';
import { registryLogins } from '../../src/sandbox/registry-logins.ts';
import { writeFiles } from '../rig/project.ts';
import { scratchPaths } from './scratch.ts';

const secretsOf = ({ paths, env }: Machine) => registryLogins(paths.home, env).flatMap(({ secrets }) => secrets);

const SECRET = 'made-up-secret';
const base64 = (text: string) => Buffer.from(text).toString('base64');
const BASIC = `Basic ${base64(`me:${SECRET}`)}`;

test.each([
  ['_auth', { '.npmrc': `//r.test/a/:_auth=${base64(`me:${SECRET}`)}` }, {}],
  ['_password', { '.npmrc': `//r.test/a/:username=me\n//r.test/a/:_password="${base64(SECRET)}"` }, {}],
  ["the default registry's _auth", { '.npmrc': `registry=https://r.test/a\n_auth=${base64(`me:${SECRET}`)}` }, {}],
  ['PIP_INDEX_URL', {}, { PIP_INDEX_URL: 'https://me:made%2Dup-secret@r.test/a/simple/' }],
  [
    'a list in pip.conf',
    { '.pip/pip.conf': `[global]\nextra-index-url =\n  https://o.test\n  https://me:${SECRET}@r.test/a` },
    {},
  ],
  [
    '.netrc',
    { '.netrc': `machine o.test login x password y\nmachine r.test\n login me\n password ${SECRET}` },
    { UV_INDEX: 'https://r.test/a/simple' },
  ],
])('finds a login in %s', (_, files, env) => {
  const paths = scratchPaths();
  writeFiles(paths.home, files);
  const logins = new Set(registryLogins(paths.home, env).map(({ url, authorization }) => `${url} ${authorization}`));
  expect([...logins]).toEqual([`https://r.test/a/ ${BASIC}`]);
  expect(secretsOf({ paths, env })).toEqual(expect.arrayContaining([SECRET, base64(`me:${SECRET}`)]));
});
