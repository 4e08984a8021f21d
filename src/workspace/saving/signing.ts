import { SECOND } from '../../core/limits.ts';
import type { Git } from '../git.ts';
import { readCommits, writeCommit } from '../history/commits.ts';
import { BOT_REFS } from '../repository.ts';

/** A signing program may wait for a passphrase that nobody is there to type. */
const SIGNING_MS = 20 * SECOND;

/** Makes a signed copy of each commit that no ref has yet, as the owner's git would sign it. Gives the copy of each. */
export async function signNewCommits(git: Git, tip: string): Promise<Map<string, string>> {
  // The record of copies also holds commits that were replaced before they were signed.
  const known = await git(['rev-parse', `--exclude=${BOT_REFS}/*/copies/*`, '--all']);
  const signed = new Map<string, string>();
  for (const commit of await readCommits(git, tip, known.match(/\w+/g) ?? [])) {
    const parents = commit.parents.map((parent) => signed.get(parent) ?? parent);
    signed.set(commit.id, await writeCommit(git.with({}, SIGNING_MS), { ...commit, parents }, '--gpg-sign'));
  }
  return signed;
}
