import { join } from 'node:path';
import { entryAt } from './files.ts';

/** Where one of these is missing, the sandbox keeps it from being made by putting an empty file in its place. */
const PROTECTED = [
  ...['.bash_profile', '.bashrc', '.profile', '.zprofile', '.zshrc', '.gitconfig', '.gitmodules', '.ripgreprc'],
  ...['.mcp.json', '.idea', '.vscode', '.claude'],
];

/** `git add -A` fails on a placeholder unless it is ignored. Real folders and tracked files are not affected. */
export const PLACEHOLDER_PATTERNS = [...PROTECTED, '.claude/*'].flatMap((name) => [`/${name}`, `!/${name}/`]);

/** Tells a placeholder that a killed sandbox left behind from a real file of the same name. */
export function isPlaceholder(workspace: string, path: string): boolean {
  return (PROTECTED.includes(path) || /^\.claude\/[^/]+$/.test(path)) && entryAt(join(workspace, path))?.size === 0;
}
