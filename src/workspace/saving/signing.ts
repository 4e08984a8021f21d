import { SECOND } from '../../core/limits.ts';
import type { Git } from '../git.ts';

/** A signing program may wait for a passphrase that nobody is there to type. */
const SIGNING_MS = 20 * SECOND;

/** Makes a signed copy of each commit that no ref has yet, as the owner's git would sign it. Gives the new tip. */
export async function signNewCommits(git: Git, tip: string): Promise<string> {
  const format = '--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%B';
  const log = ['log', '-z', '--reverse', '--topo-order', '--no-show-signature', format];
  const signed = new Map<string, string>();
  for (const entry of await git.list([...log, tip, '--not', '--all', '--'])) {
    const [commit = '', tree = '', parents = '', name, email, date, ...message] = entry.split('\n');
    const asAuthor = git.with({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date }, SIGNING_MS);
    const options = (parents.match(/\w+/g) ?? []).flatMap((parent) => ['-p', signed.get(parent) ?? parent]);
    signed.set(commit, await asAuthor(['commit-tree', '--gpg-sign', ...options, tree], message.join('\n')));
  }
  return signed.get(tip) ?? tip;
}
