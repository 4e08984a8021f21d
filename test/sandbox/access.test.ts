import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { whyClosed } from '../../src/sandbox/closed-paths.ts';
import { accessTo as ruleFor } from '../../src/sandbox/file-system.ts';
import { type SandboxSpec, writeAccess } from '../../src/sandbox/spec.ts';
import type { Paths } from '../../src/system/paths.ts';
import { realPath } from '../../src/system/real-path.ts';
import { writeFiles } from '../rig/project.ts';
import { specFor } from './open.ts';
import { scratchPaths } from './scratch.ts';

let paths: Paths;
let spec: SandboxSpec;

const link = (name: string, target: string): void => symlinkSync(target, join(spec.folders.workspace, name));
const expand = (path: string): string => path.replace('~', paths.home);
const accessTo = (path: string) => writeAccess(spec, expand(path));

const mayRead = ({ rules, folders }: SandboxSpec, path: string) =>
  ruleFor(rules, realPath(path, folders.workspace)) !== 'hidden';

beforeEach(() => {
  paths = scratchPaths();
  writeFiles(paths.home, { 'projects/app/.git/objects/x': '', '.ssh/keys/id': '', 'dotfiles/aws/credentials': '' });
  symlinkSync('dotfiles/aws', join(paths.home, '.aws'));
  spec = specFor({ paths });
  mkdirSync(spec.folders.workspace, { recursive: true });
});

describe('the limits on reading', () => {
  it.each([
    'src/new.ts',
    '../inbox/photo.png',
    '../confined/home/.npm',
    '~/projects/app/.git/objects/x',
    '/usr/bin/env',
  ])('opens %s', (path) => expect(mayRead(spec, expand(path))).toBe(true));

  it.each([
    '~/../.env',
    '~/.teamlead/teamlead.db',
    '../../theirs/workspace/file',
    '../../theirs/confined/home/.npm',
    '~/.teamlead-notes',
    '/mnt/disk',
    '/run/docker.sock',
    '/etc/shadow',
    '~/projects/app/.env',
    '~/projects/app/.git/config',
    '~/.claude/settings.json',
    '~/.ssh/keys/id',
    '~/dotfiles/aws/credentials',
  ])('hides %s', (path) => expect(mayRead(spec, expand(path))).toBe(false));

  it('follows a link before the dots that come after it', () => {
    link('keys', expand('~/.ssh/keys'));
    expect(mayRead(spec, 'keys/../config')).toBe(false);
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
    ['.claude/settings.json', 'inside'],
    ['../confined/home/.gitconfig', 'forbidden'],
    ['~/projects/app/.git/objects/x', 'forbidden'],
    ['/proc/self/cwd/package.json', 'forbidden'],
    ['/dev/fd/0', 'forbidden'],
  ])('%s is %s', (path, access) => expect(accessTo(path)).toBe(access));

  it.runIf(process.platform === 'linux')("takes /tmp for the job's own, with the links that are in it", () => {
    mkdirSync(spec.folders.tmp);
    symlinkSync(join(spec.folders.workspace, '.git'), join(spec.folders.tmp, 'link'));
    expect(['/tmp/notes', '/tmp/link/config'].map(accessTo)).toEqual(['inside', 'forbidden']);
  });

  it('forbids a read-only workspace', () => {
    expect(writeAccess(specFor({ paths, readOnly: true }), 'file')).toBe('forbidden');
  });

  it('judges a dangling link by where it leads', () => {
    link('note', expand('~/.ssh/authorized_keys'));
    expect(accessTo('note')).toBe('forbidden');
  });
});

it.each([
  ['~', 'bot'],
  ['~/.teamlead/work', 'bot'],
  ['~/../.env', 'bot'],
  ['~/.claude/projects', 'credentials'],
  ['~/.config', 'credentials'],
  ['~/dotfiles', 'credentials'],
  ['~/moved', 'credentials'],
  ['/run/user', 'sockets'],
  ['/var', 'sockets'],
  ['/run/media/me/disk', undefined],
  ['~/projects/app', undefined],
])('whyClosed(%s) is %s', (path, reason) => {
  expect(whyClosed({ paths, env: { CLAUDE_CONFIG_DIR: expand('~/moved/claude') } }, expand(path))).toBe(reason);
});

it('hides package settings that hold a credential', () => {
  writeFiles(paths.home, { '.npmrc': '//npm.example/:_authToken=made-up', '.yarnrc': 'lastUpdateCheck 1' });
  const fresh = specFor({ paths, read: [paths.home] });
  expect([mayRead(fresh, expand('~/.npmrc')), mayRead(fresh, expand('~/.yarnrc'))]).toEqual([false, true]);
});

it('gives up on links that form a loop', () => {
  link('a', 'b');
  link('b', 'a');
  expect(realPath('a', spec.folders.workspace)).toMatch(/workspace\/[ab]$/);
});

it('keeps logs in their folder, whatever the names', () => {
  expect(paths.memberLog('..', 'a/b')).toBe(expand('~/.claude/teams/%2e./logs/a%2fb.log'));
  expect(paths.memberLog('研究', '工程师')).toBe(expand('~/.claude/teams/研究/logs/工程师.log'));
});
