import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Git, revisions } from '../git.ts';
import type { WorkspaceContext } from '../repository.ts';

/** A partial clone would otherwise download every file of its history. */
const AS_IT_IS = '--missing=allow-any';

/** Has `write` make a file to send. It lies among the jobs' folders, where start-up clears what a kill has left. */
export async function writeParcel(
  { paths }: WorkspaceContext,
  write: (file: string) => Promise<unknown>,
): Promise<string> {
  const file = join(paths.work, `parcel-${randomUUID()}`);
  mkdirSync(paths.work, { recursive: true });
  try {
    await write(file);
    return file;
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
}

/**
 * A pack of what is reachable from `tips`, and not from those of `others` that the repository has. The files of
 * `sibling`, a commit that need not be in their history, are left out too.
 */
export async function packHistory(
  context: WorkspaceContext,
  git: Git,
  tips: string[],
  others: Iterable<string>,
  sibling?: string,
): Promise<string> {
  const known = [...(await commitsAmong(git, others)), ...(sibling ? [`${sibling}^{tree}`] : [])];
  return pack(context, git, ['--revs'], revisions(tips, known));
}

/** A pack of one commit with its files, and none of its history. */
export async function packCommit(context: WorkspaceContext, git: Git, commit: string): Promise<string> {
  return pack(context, git, [], `${await git(['rev-list', '--objects', '--no-walk', commit, '--'])}\n`);
}

/** The commits that these objects are or point to, where the repository has them. */
export async function commitsAmong(git: Git, objects: Iterable<string>): Promise<string[]> {
  const input = revisions(objects, []);
  if (input === '') return [];
  return (await git(['rev-list', AS_IT_IS, '--no-walk', '--ignore-missing', '--stdin'], input)).match(/\w+/g) ?? [];
}

function pack(context: WorkspaceContext, git: Git, options: string[], input: string): Promise<string> {
  const command = ['pack-objects', '--quiet', '--stdout', '--delta-base-offset', AS_IT_IS, ...options];
  return writeParcel(context, (file) => writeFile(file, git.stream(command, input), { mode: 0o600 }));
}
