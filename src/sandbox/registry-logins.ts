import { join } from 'node:path';
import type { Environment } from '../system/environment.ts';
import { attempt } from '../system/errors.ts';
import { linesOf } from '../system/git-layout.ts';
import { addressesIn, readNpmSettings, readPythonIndexes, withoutCredentials } from './package-settings.ts';

export interface RegistryLogin {
  /** The registry's address, which ends in a slash. */
  url: string;
  /** The value of the `Authorization` header. */
  authorization: string;
  /** Each spelling that gives the login away. */
  secrets: string[];
}

/** npm's settings that say how to install, and can hold no login. */
const PLAIN_NPM_SETTING =
  /^((@[\w.-]+:)?registry|strict-ssl|legacy-peer-deps|ignore-scripts|engine-strict|save-(exact|prefix)|audit|fund|nodedir|min-release-age|omit-lockfile-registry-resolved|replace-registry-host|fetch-[a-z-]+)$/;

export function registryLogins(home: string, env: Environment): RegistryLogin[] {
  return [...npmLogins(readNpmSettings(home, env)), ...pythonLogins(home, env)];
}

/** The owner's `.npmrc` as a command gets it. */
export function npmrcWithoutLogins(home: string, env: Environment): string {
  return Object.entries(readNpmSettings(home, env))
    .filter(([key]) => PLAIN_NPM_SETTING.test(key))
    .map(([key, value]) => `${key}=${withoutCredentials(value)}\n`)
    .join('');
}

/** A login counts even if only a project's own `.npmrc` names its registry. */
function npmLogins(settings: Record<string, string>): RegistryLogin[] {
  const registries = Object.entries(settings).flatMap(([key, value]) =>
    /(^|:)registry$/.test(key) ? addressesIn(value) : [],
  );
  const places = new Set(Object.keys(settings).flatMap((key) => /^\/\/.+(?=:\w+$)/.exec(key) ?? []));

  function loginAt(url: URL | null, prefix: string): RegistryLogin[] {
    const [token, pair, user, password] = ['_authToken', '_auth', 'username', '_password'].map(
      (key) => settings[prefix + key],
    );
    if (!url) return [];
    if (token) return [{ url: folderOf(url), authorization: `Bearer ${token}`, secrets: [token] }];
    if (pair) return [basic(url, decode(pair))];
    return user && password ? [basic(url, `${user}:${decode(password)}`)] : [];
  }

  return [
    ...[...places].flatMap((place) => {
      // A login goes over plain HTTP only where the owner's own settings send it so.
      const named = registries.find(({ host }) => host === URL.parse(`https:${place}`)?.host);
      return loginAt(URL.parse(`${named?.protocol ?? 'https:'}${place}`), `${place}:`);
    }),
    ...loginAt(URL.parse(settings.registry ?? 'https://registry.npmjs.org'), ''),
    ...registries.flatMap(loginInAddress),
  ];
}

function pythonLogins(home: string, env: Environment): RegistryLogin[] {
  const netrc = linesOf(env.NETRC ?? join(home, '.netrc')).join('\n');
  return addressesIn(readPythonIndexes(home, env)).flatMap((index) => {
    // An index keeps its files beside its `simple` pages.
    const url = new URL(index);
    url.pathname = url.pathname.replace(/\/\+?simple\/?$/, '/');
    const pair = url.password ? undefined : netrcLogin(netrc, url.hostname);
    return pair ? [basic(url, pair)] : loginInAddress(url);
  });
}

function netrcLogin(netrc: string, host: string): string | undefined {
  const entry = netrc.split(/(?:^|\s)(?=machine\s|default\s)/).find((text) => text.trim().split(/\s+/)[1] === host);
  const field = (name: string): string | undefined =>
    new RegExp(`\\s${name}\\s+(?:"([^"]*)"|(\\S+))`)
      .exec(entry ?? '')
      ?.slice(1)
      .join('');
  return field('password') && `${field('login') ?? ''}:${field('password')}`;
}

function loginInAddress(url: URL): RegistryLogin[] {
  if (!url.username && !url.password) return [];
  const pair = `${url.username}:${url.password}`;
  const login = basic(url, attempt(() => decodeURIComponent(pair)) ?? pair);
  return [{ ...login, secrets: [...login.secrets, url.password || url.username] }];
}

function basic(url: URL, pair: string): RegistryLogin {
  const [user = '', password] = pair.split(/:(.*)/s);
  // Some registries take a token as the user's name.
  const secret = password || user;
  return {
    url: folderOf(url),
    authorization: `Basic ${encode(pair)}`,
    secrets: [secret, encode(secret), encode(pair)],
  };
}

function folderOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/?$/, '/');
}

function encode(text: string): string {
  return Buffer.from(text).toString('base64');
}

function decode(base64: string): string {
  return Buffer.from(base64, 'base64').toString();
}
