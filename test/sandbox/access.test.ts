import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { type Limits, limitsFor } from '../../src/sandbox/limits.ts';
import { writeAccess } from '../../src/sandbox/write-access.ts';
import type { Paths } from '../../src/system/paths.ts';
import { isWithin, realPath } from '../../src/system/real-path.ts';
import { writeFiles } from '../rig/project.ts';
import { scratchPaths } from './scratch.ts';

let paths: Paths;
let limits: Limits;

const link = (name: string, target: string): void => symlinkSync(target, join(limits.workspace, name));
const expand = (path: string): string => path.replace('~', paths.home);
const accessTo = (path: string) => writeAccess(limits, realPath(expand(path), limits.workspace));

/** As the sandbox and Claude Code read the lists: the nearest rule wins. */
function mayRead({ hidden, readable, workspace }: Limits, path: string) {
  const real = realPath(path, workspace);
  const isReopenedIn = (folder: string) => readable.some((open) => isWithin(folder, open) && isWithin(open, real));
  return hidden.every((folder) => !isWithin(folder, real) || isReopenedIn(folder));
}

beforeEach(() => {
  paths = scratchPaths();
  writeFiles(paths.home, { 'projects/app/.git/objects/x': '', '.ssh/keys/id': '', 'dotfiles/aws/credentials': '' });
  symlinkSync('dotfiles/aws', join(paths.home, '.aws'));
  limits = limitsFor(paths, { folders: 'mine', team: 'ours', project: expand('~/projects/app') });
  mkdirSync(limits.workspace, { recursive: true });
});

describe('the limits on reading', () => {
  it.each([
    'src/new.ts',
    '../inbox/photo.png',
    '~/.teamlead/caches/ours/npm',
    '~/projects/app/.git/objects/x',
    '~/.teamlead-notes',
    '/usr/bin/env',
  ])('opens %s', (path) => expect(mayRead(limits, expand(path))).toBe(true));

  it.each([
    '~/../.env',
    '~/.teamlead/teamlead.db',
    '../../theirs/workspace/file',
    '~/.teamlead/caches/theirs/npm',
    '~/projects/app/.env',
    '~/projects/app/.git/config',
    '~/.claude/settings.json',
    '~/.ssh/keys/id',
    '~/dotfiles/aws/credentials',
  ])('hides %s', (path) => expect(mayRead(limits, expand(path))).toBe(false));

  it('follows a link before the dots that come after it', () => {
    link('keys', expand('~/.ssh/keys'));
    expect(mayRead(limits, 'keys/../config')).toBe(false);
  });
});

describe('writeAccess', () => {
  it.each([
    ['src/new/file.ts', 'inside'],
    ['.github/workflows/ci.yml', 'inside'],
    ['../tmp/scratch', 'inside'],
    ['~/notes.txt', 'elsewhere'],
    ['../inbox/photo.png', 'forbidden'],
    ['.git/hooks/pre-commit', 'forbidden'],
    ['.GIT/config', 'forbidden'],
    ['vendor/lib/.git/config', 'forbidden'],
    ['.claude/settings.json', 'forbidden'],
    ['~/projects/app/.git/objects/x', 'forbidden'],
    ['/proc/self/cwd/package.json', 'forbidden'],
    ['/dev/fd/0', 'forbidden'],
  ])('%s is %s', (path, access) => expect(accessTo(path)).toBe(access));

  it('judges a dangling link by where it leads', () => {
    link('note', expand('~/.ssh/authorized_keys'));
    expect(accessTo('note')).toBe('forbidden');
  });
});

it('hides package settings that hold a credential', () => {
  writeFiles(paths.home, { '.npmrc': '//npm.example/:_authToken=made-up', '.yarnrc': 'lastUpdateCheck 1' });
  const fresh = limitsFor(paths, { folders: 'mine', team: 'ours' });
  expect([mayRead(fresh, expand('~/.npmrc')), mayRead(fresh, expand('~/.yarnrc'))]).toEqual([false, true]);
});

it('gives up on links that form a loop', () => {
  link('a', 'b');
  link('b', 'a');
  expect(realPath('a', limits.workspace)).toMatch(/workspace\/[ab]$/);
});

it('keeps logs in their folder, whatever the names', () => {
  expect(paths.memberLog('..', 'a/b')).toBe(expand('~/.claude/teams/%2e./logs/a%2fb.log'));
  expect(paths.memberLog('研究', '工程师')).toBe(expand('~/.claude/teams/研究/logs/工程师.log'));
});
