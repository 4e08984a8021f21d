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
