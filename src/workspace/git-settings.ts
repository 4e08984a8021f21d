import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { linesOf, sharedGitFolder } from '../system/git-layout.ts';
import { MOVED_SUFFIX } from './files.ts';
import { BOT_IDENTITY, type Repository } from './repository.ts';

/** The little that a clone takes over from the owner's git settings. None of it names a program. */
export interface GitSettings {
  name: string;
  email: string;
  /** Patterns from outside the project's `.gitignore` files. */
  ignored: string[];
  usesLfs: boolean;
  /** The names of the owner's filters. */
  filters: Set<string>;
  signsCommits: boolean;
  /** The remote that has the files which a partial clone lacks. */
  promisor: string | undefined;
}

/** Never meant for a commit, and a new project has no `.gitignore` to say so. */
const ALWAYS_IGNORED = ['node_modules/', '__pycache__/', '.venv/', '.DS_Store', `*${MOVED_SUFFIX}`];

const KEYS = '^(user\\.|filter\\.|core\\.excludesfile$|commit\\.gpgsign$|remote\\..*\\.promisor$)';

export async function readGitSettings({ git, path }: Repository, home: string): Promise<GitSettings> {
  const listing = await git.ask(['config', '-z', '--get-regexp', KEYS]);
  const values = new Map(listing?.split('\0').map((entry) => entry.split('\n', 2) as [string, string]));
  const namesIn = (pattern: RegExp): string[] => [...values.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []);
  const folder = sharedGitFolder(path);
  const personalIgnores = (values.get('core.excludesfile') ?? '~/.config/git/ignore').replace(/^~/, () => home);
  return {
    name: values.get('user.name') || BOT_IDENTITY.name,
    email: values.get('user.email') || BOT_IDENTITY.email,
    ignored: [...ALWAYS_IGNORED, ...linesOf(personalIgnores), ...linesOf(join(folder, 'info', 'exclude'))],
    usesLfs: values.has('filter.lfs.clean') && existsSync(join(folder, 'lfs')),
    filters: new Set(namesIn(/^filter\.(.+)\.(?:clean|process)$/)),
    signsCommits: values.has('commit.gpgsign') && !/^(false|no|off|0|)$/i.test(values.get('commit.gpgsign') ?? 'true'),
    promisor: namesIn(/^remote\.(.+)\.promisor$/)[0],
  };
}

/** The whole of a clone's `.git/config`. The member's own git reads it too, on top of the owner's global settings. */
export function cloneConfig({ name, email, usesLfs }: GitSettings, someCommit: string): string {
  const sha256 = someCommit.length === 64;
  return `[core]
  repositoryformatversion = ${sha256 ? 1 : 0}
  bare = false
  autocrlf = false
  fsmonitor =
  hooksPath = /dev/null
  ignoreCase = ${process.platform === 'darwin'}
  precomposeUnicode = true
${sha256 ? '[extensions]\n  objectFormat = sha256\n' : ''}[user]
  name = ${JSON.stringify(name)}
  email = ${JSON.stringify(email)}
[commit]
  gpgSign = false
[tag]
  gpgSign = false
[gc]
  auto = 0
[checkout]
  workers = 0
[diff]
  ignoreSubmodules = dirty
[filter "lfs"]
  process = ${usesLfs ? 'git-lfs filter-process --skip' : ''}
  required = ${usesLfs}
`;
}
