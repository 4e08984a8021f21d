import { describe, expect } from 'vitest';
import { createGitHub } from '../../src/github/github.ts';
import { createSecrets } from '../../src/system/secrets.ts';
import { writeFiles } from '../rig/project.ts';
import { test } from './setup.ts';

const APP = { owner: 'acme', name: 'app.js' };

/** These tests read addresses and call none of them. */
const clientOf = (home: string, apiUrl?: string) =>
  createGitHub({ env: { PATH: process.env.PATH }, home, apiUrl, secrets: createSecrets() });

describe('remotes', () => {
  test.for([
    'https://github.com/acme/app.js',
    'https://me:password@GitHub.com/acme/app.js.git/',
    'git@github.com:acme/app.js.git',
    'github.com:/acme/app.js',
    'ssh://git@github.com/acme/app.js.git',
    'ssh://git@ssh.github.com:443/acme/app.js.git',
  ])('%s is on GitHub', async (url, { home }) => {
    expect(await clientOf(home).repositoryOf(url)).toEqual(APP);
  });

  test.for([
    'https://gitlab.com/acme/app.js',
    'https://github.com.example.com/acme/app.js',
    'https://github.com@example.com/acme/app.js',
    'https://github.com/acme',
    'git@example.com:acme/app.js.git',
    '/srv/github.com/acme/app.js',
    '',
  ])('%j is not', async (url, { home }) => {
    expect(await clientOf(home).repositoryOf(url)).toBeUndefined();
  });

  test('another API serves its own host only', async ({ home }) => {
    const server = clientOf(home, 'https://git.example.com/api/v3');
    expect(await server.repositoryOf('git@git.example.com:acme/app.js.git')).toEqual(APP);
    expect(await server.repositoryOf('git@github.com:acme/app.js.git')).toBeUndefined();
    expect(await clientOf(home, 'https://api.acme.ghe.com').repositoryOf('https://acme.ghe.com/acme/app.js')).toEqual(
      APP,
    );
  });

  test('an ssh alias is resolved', async ({ home }) => {
    writeFiles(home, { '.ssh/config': 'Host work\n  HostName github.com\n' });
    expect(await clientOf(home).repositoryOf('work:acme/app.js.git')).toEqual(APP);
    expect(await clientOf(home).repositoryOf('play:acme/app.js.git')).toBeUndefined();
  });
});

describe('links', () => {
  test.for([
    'See <https://github.com/acme/app.js/issues/12>.',
    '修复https://github.com/acme/app.js/issues/12。谢谢',
    '（github.com/acme/app.js/pull/12/files）',
    '[this](HTTPS://WWW.GITHUB.COM/acme/app.js/Issues/12#issuecomment-99)',
    'https://github.com/acme/app.js/pull/12, that is https://github.com/ACME/app.js/issues/12?x=1',
  ])('%s has one', (text, { home }) => {
    expect(clientOf(home).linksIn(text)).toEqual([{ repository: APP, number: 12 }]);
  });

  test.for([
    'https://notgithub.com/acme/app.js/issues/12',
    'https://example.com/github.com/acme/app.js/issues/12',
    'https://github.com/acme/app.js/issues/new',
    'https://github.com/acme/app.js/issues/12345678901234567890',
    'https://github.com/acme/../issues/12',
  ])('%s has none', (text, { home }) => {
    expect(clientOf(home).linksIn(text)).toEqual([]);
  });
});
