import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';

/** Contents by relative path. */
export type Files = Record<string, string | Buffer>;
export type Project = ReturnType<typeof createProject>;

/** Given only to the rig's own git, so that the bot has to cope with an owner who never set one. */
const IDENTITY = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com'];

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Makes a git repository with one commit on `main`. */
export function createProject(path: string, files: Files, env: NodeJS.ProcessEnv) {
  const git = (...args: string[]) =>
    execaSync('git', [...IDENTITY, ...args], { cwd: path, env, extendEnv: false }).stdout;

  function commit(changes: Files, message = 'Change files') {
    writeFiles(path, changes);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  mkdirSync(path, { recursive: true });
  git('init', '--initial-branch=main');
  commit(files, 'Start the project');
  return { path, git, commit, write: (changes: Files) => writeFiles(path, changes) };
}
