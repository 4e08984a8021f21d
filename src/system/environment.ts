import { delimiter, isAbsolute } from 'node:path';
import { parseEnv } from 'node:util';

/** The variables in a file of `NAME=value` or `name: value` lines. */
export function readAssignments(text: string): Record<string, string> {
  // Node's parser keeps a byte order mark, ignores a lone CR and knows no colon.
  const plain = text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*[\w.-]+):[ \t]/gm, '$1=');
  const assignments = Object.entries(parseEnv(plain)).map(([name, value = '']) => [name.trim(), value] as const);
  return Object.fromEntries(assignments.filter(([name]) => /^[\w.-]+$/.test(name)));
}

export type Environment = Record<string, string | undefined>;

export function pick(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.test(name)));
}

/**
 * A relative entry would find a member's `git` or `bwrap` in the workspace, and run it outside the sandbox. Those that
 * `npm start` adds would lend the bot's own tools to every project, and let a check pass that fails anywhere else.
 */
export function searchPath(source: Environment): string {
  const isUsable = (folder: string): boolean =>
    isAbsolute(folder) && !/(node_modules\/\.bin|node-gyp-bin)\/?$/.test(folder);
  return (source.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(delimiter).filter(isUsable).join(delimiter);
}
