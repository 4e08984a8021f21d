import { join, relative } from 'node:path';
import type { Environment } from '../system/environment.ts';
import { linesOf } from '../system/git-layout.ts';
import { isWithin } from '../system/real-path.ts';
import { holdsCredential } from './private-files.ts';
import type { Toolchains } from './toolchains.ts';

/** A job's own home folder, and what it starts with. Every tool's cache ends up here, so none is shared. */
export interface PrivateHome {
  folder: string;
  files: Record<string, string>;
  links: Record<string, string>;
}

/** Copied unless they hold a credential. */
const SETTINGS = [
  ...['.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.cargo/config.toml', '.m2/settings.xml', '.gemrc', '.condarc'],
  ...['.mambarc', '.asdfrc', '.config/mise/config.toml', '.cache/node/corepack/lastKnownGood.json'],
];

const GIT_SETTINGS = /^(safe\.directory|user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol|quotepath))$/i;

export function privateHome(
  folder: string,
  owner: { home: string; env: Environment },
  given: { toolchains: Toolchains; opened: string[]; npmrc: string },
): PrivateHome {
  const { home, env } = owner;
  const copies = SETTINGS.filter((name) => !holdsCredential(join(home, name))).map((name) => [
    name,
    linesOf(join(home, name)).join('\n'),
  ]);
  const gitFiles = [join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'git/config'), join(home, '.gitconfig')];
  const files = [
    ...copies,
    ['.npmrc', given.npmrc],
    ['.gitconfig', gitSettings(env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : gitFiles)],
  ];
  const opened = given.opened.filter((path) => path !== home && isWithin(home, path));
  return {
    folder,
    files: { ...Object.fromEntries(files.filter(([, text]) => text !== '')), ...given.toolchains.homeFiles },
    links: { ...given.toolchains.homeLinks, ...Object.fromEntries(opened.map((path) => [relative(home, path), path])) },
  };
}

/** The rest may hold a token, or name a program that is not in the sandbox. */
function gitSettings(files: string[]): string {
  let section = '';
  return files
    .flatMap(linesOf)
    .flatMap((line) => {
      section = /^\s*\[([^\]]*)\]/.exec(line)?.[1] ?? section;
      const key = /^\s*(\w+)\s*=.*[^\\]$/.exec(line)?.[1];
      return GIT_SETTINGS.test(`${section}.${key}`) ? [`[${section}]\n${line}\n`] : [];
    })
    .join('');
}
