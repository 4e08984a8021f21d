import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findFlags } from '../../src/workspace/flags/find-flags.ts';
import { createGit } from '../../src/workspace/git.ts';

/** Contents by path. `null` deletes a file. */
export type Files = Record<string, string | null>;

/** A real repository with two commits, written by one git process. */
export function change(before: Files, after: Files) {
  const folder = mkdtempSync(join(tmpdir(), 'teamlead-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH };
  const entry = ([path, text]: [string, string | null]) =>
    text === null ? `D ${path}\n` : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (files: Files) =>
    `commit refs/heads/main\ncommitter Owner <owner@example.com> 0 +0000\ndata 0\n${Object.entries(files).map(entry).join('')}`;
  const input = commit(before) + commit(after);
  execFileSync('sh', ['-c', 'git init -q --bare --template= -b main && git fast-import --quiet'], {
    cwd: folder,
    env,
    input,
  });
  return [createGit(folder, env), { start: 'main^', commit: 'main' }] as const;
}

/** The items of each flag, by its kind. */
export async function flagsOf(before: Files, after: Files, check = 'npm test') {
  const flags = await findFlags(...change(before, after), [check]);
  return Object.fromEntries(flags.map(({ kind, items }) => [kind, items]));
}
