import { describe, expect, it } from 'vitest';
import { packageHosts as hostsOf, readPackageSettings } from '../../src/sandbox/package-settings.ts';
import { searchPath } from '../../src/system/environment.ts';
import { writeFiles } from '../rig/project.ts';
import { specFor } from './open.ts';
import { scratchPaths } from './scratch.ts';

const SETTINGS = {
  '.npmrc': 'registry=https://npm.example/\n@acme:registry=https://acme.example/\n//npm.example/:_authToken=hunter2\n',
  '.config/pip/pip.conf': '[global]\nindex-url = https://me:hunter2@pip.example:8443/simple\ncert = /etc/ca.pem\n',
  '.config/uv/uv.toml': '[[index]]\nurl = "https://uv.example/simple"\ndefault = true\n',
  '.cargo/config.toml':
    '[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+https://cargo.example/"\n',
  '.config/go/env': 'GOPROXY=https://go.example,direct\n',
  '.bundle/config': 'BUNDLE_MIRROR__ALL: "https://gem.example"\n',
  '.m2/settings.xml': '<settings xmlns="http://maven.apache.org/"><url>https://maven.example/</url></settings>',
  '.condarc': '# See https://docs.example\nchannel_alias: https://conda.example\n',
};

const packageHosts = (home: string, env: Record<string, string>) => hostsOf(readPackageSettings(home, env));

describe('packageHosts', () => {
  it('gives the public registries where nothing is set', () => {
    expect(packageHosts(scratchPaths().home, {})).toEqual(
      expect.arrayContaining(['registry.npmjs.org', 'index.crates.io', 'proxy.golang.org']),
    );
  });

  it('gives the mirrors in their place', () => {
    const { home } = scratchPaths();
    writeFiles(home, SETTINGS);
    const hosts = packageHosts(home, {});
    expect(hosts.filter((host) => host.includes('.example')).map((host) => host.replace('.example', ''))).toEqual(
      'npm acme pip:8443 uv cargo go gem maven conda'.split(' '),
    );
    expect(hosts).not.toContain('registry.npmjs.org');
  });

  it('never opens every port of this machine', () => {
    expect(packageHosts(scratchPaths().home, { NPM_CONFIG_REGISTRY: 'http://localhost/' })).toContain('localhost:80');
  });

  it('survives a broken file', () => {
    const { home } = scratchPaths();
    writeFiles(home, { '.cargo/config.toml': '[[[' });
    expect(packageHosts(home, {})).toContain('index.crates.io');
  });
});

it('gives a command the mirrors, and no secret', () => {
  const paths = scratchPaths();
  writeFiles(paths.home, SETTINGS);
  const source = {
    PATH: '.:/usr/bin::node_modules/.bin',
    LANG: 'zh_CN.UTF-8',
    DISCORD_TOKEN: 'hunter2',
    ANTHROPIC_API_KEY: 'hunter2',
    CARGO_REGISTRIES_ACME_TOKEN: 'hunter2',
    NODE_OPTIONS: '--require hunter2',
  };
  const { env: environment, home } = specFor({ paths, owner: source });
  expect(home?.files['.npmrc']).toBe('registry=https://npm.example/\n@acme:registry=https://acme.example/\n');
  expect(environment).toMatchObject({
    PATH: expect.stringMatching(`^/usr/bin(:${home?.folder}/[^:]+)+$`),
    HOME: home?.folder,
    LANG: 'zh_CN.UTF-8',
    PIP_INDEX_URL: 'https://pip.example:8443/simple',
    PIP_CERT: '/etc/ca.pem',
  });
  expect(JSON.stringify([environment, home, specFor({ paths, owner: source, confined: false }).env])).not.toContain(
    'hunter2',
  );
});

it("keeps the bot's own tools, and anything in the workspace, off a command's PATH", () => {
  expect(searchPath({ PATH: '/bot/node_modules/.bin:.:bin:/usr/bin' })).toBe('/usr/bin');
});
