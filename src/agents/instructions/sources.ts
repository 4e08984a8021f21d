import { join, relative } from 'node:path';
import type { SandboxFiles } from '../../sandbox/files.ts';
import type { Markdown } from './markdown.ts';

/** Paths start at the workspace. */
export type Document = Markdown & { path: string };

export interface Source extends Document {
  kind: keyof typeof PLACES;
  /** Whether it is due when this file, which is somewhere under the source's folder, is worked on. */
  isFor(file: string): boolean;
}

/** Where Claude Code looks in each folder, in the order in which it gives what it finds. */
const PLACES = {
  claude: ['CLAUDE.md', '.claude/CLAUDE.md'],
  rule: ['.claude/rules/**/*.md'],
  local: ['CLAUDE.local.md'],
  agents: ['AGENTS.md', '.claude/AGENTS.md'],
  skill: ['.claude/skills/*/SKILL.md'],
};

const PLACES_AT_ROOT = { ...PLACES, skill: [...PLACES.skill, '.claude/commands/**/*.md'] };

const FILE_BYTES = 100_000;

/** The instruction files of one folder. */
export async function sourcesIn(files: SandboxFiles, folder: string): Promise<Source[]> {
  async function read(kind: Source['kind'], name: string): Promise<Source[]> {
    const document = await readDocument(files, join(folder, name));
    if (!document) return [];
    const covers = kind === 'rule' || kind === 'skill' ? document.covers : undefined;
    return [{ ...document, kind, covers, isFor: (file) => covers?.(relative(folder, file)) ?? true }];
  }

  const places = folder === '.' ? PLACES_AT_ROOT : PLACES;
  const kinds = Object.keys(places) as Source['kind'][];
  const sources = kinds.map(async (kind) => {
    const names = await files.find(folder, places[kind]).catch(() => []);
    return Promise.all(names.map((name) => read(kind, name)));
  });
  return (await Promise.all(sources)).flat(2);
}

export function hasClaudeFile(sources: Source[]): boolean {
  return sources.some(({ kind }) => kind === 'claude' || kind === 'local');
}

/** Gives nothing for a file that is missing, closed to the sandbox, empty or not text. */
export async function readDocument(files: SandboxFiles, path: string): Promise<Document | undefined> {
  const file = await files.read(path, FILE_BYTES).catch(() => undefined);
  if (!file || file.data.includes(0)) return undefined;
  // Loaded late, so that a project with no instructions does not wait for the parsers.
  const { parseMarkdown } = await import('./markdown.ts');
  const markdown = parseMarkdown(new TextDecoder().decode(file.data));
  if (!markdown.body) return undefined;
  const rest = file.size > FILE_BYTES ? `\n(The rest is in ${path}.)` : '';
  return { ...markdown, path, body: markdown.body + rest };
}
