import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseMarkdown } from '../../../src/agents/instructions/markdown.ts';
import { projectInstructions } from '../../../src/agents/instructions/project.ts';
import { readTool } from '../../../src/agents/tools/files.ts';
import { type Files, writeFiles } from '../../rig/project.ts';
import { confinedTest, open } from '../../sandbox/open.ts';
import { scratchPaths } from '../../sandbox/scratch.ts';

async function project(contents: Files, options: Parameters<typeof open>[0] = { confined: false }) {
  const { sandbox, workspace } = await open(options);
  writeFiles(workspace, contents);
  const files = async () => sandbox;
  async function load() {
    const instructions = await projectInstructions(files, workspace);
    const tool = instructions.attachTo(readTool({ files }));
    return { ...instructions, read: async (file_path: string) => (await tool.run({ file_path })).text };
  }
  return { workspace, load };
}

test('a project with no instructions adds nothing', async () => {
  const { opening, read } = await (await project({ 'src/a.txt': 'a' })).load();
  expect([opening, await read('src/a.txt')]).toEqual(['', '1\ta']);
});

test("a folder's instructions come once, and again after the conversation is compacted", async () => {
  const files = { 'CLAUDE.md': 'Be kind.', 'src/CLAUDE.md': 'Use tabs.', 'src/a.txt': 'a' };
  const { read, forget } = await (await project({ ...files, 'src/.claude/skills/draw/SKILL.md': '# Draws' })).load();
  const first = await read('src/a.txt');
  expect(first).toContain('Use tabs.');
  expect(first).toContain('- src/.claude/skills/draw/SKILL.md: Draws');
  expect(first).not.toContain('Be kind.');
  expect(await read('src/a.txt')).toBe('1\ta');
  forget();
  expect(await read('src/a.txt')).toBe(first);
});

test('files that there is no room for are named', async () => {
  const long = Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.md`, `${name} `.repeat(45_000)]));
  const { opening } = await (await project({ 'CLAUDE.md': '@a.md @b.md @c.md', ...long })).load();
  expect(opening).toContain('Read these too: c.md');
});

confinedTest.for([true, false])("no import or link reaches the owner's files (confined: %s)", async (confined) => {
  const paths = scratchPaths();
  const secret = join(paths.home, 'notes/SKILL.md');
  writeFiles(paths.home, { 'notes/SKILL.md': 'PRIVATE' });
  const files = { 'CLAUDE.md': `@${secret} @~/notes/SKILL.md @link.md @fine.md`, 'fine.md': 'Be kind.' };
  const { workspace, load } = await project(files, { paths, confined });
  mkdirSync(join(workspace, '.claude/skills'), { recursive: true });
  for (const link of ['link.md', 'CLAUDE.local.md']) symlinkSync(secret, join(workspace, link));
  for (const link of ['rules', 'skills/notes']) symlinkSync(join(secret, '..'), join(workspace, '.claude', link));

  const { opening } = await load();
  expect(opening).toContain('Be kind.');
  expect(opening).not.toContain('PRIVATE');
});

test('a file saved on Windows is read like any other', () => {
  const rule = parseMarkdown('---\r\npaths:\r\n  - **/*.cs\r\n---\r\nSee @style.md\r\n');
  expect(rule).toMatchObject({ body: 'See @style.md', imports: ['style.md'] });
  expect(['app/Main.cs', 'app/main.ts'].map((path) => rule.covers?.(path))).toEqual([true, false]);
});
