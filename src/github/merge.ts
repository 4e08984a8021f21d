import { z } from 'zod';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { GitHubRefusal, isRefusal } from './errors.ts';
import { Pull } from './schemas.ts';
import type { Repository } from './types.ts';

/** GitHub leaves these out for a token that may not see them. */
const Allowed = z.boolean().default(true);
const Methods = z
  .object({ allow_merge_commit: Allowed, allow_squash_merge: Allowed, allow_rebase_merge: Allowed })
  .transform((settings) => [
    ...(settings.allow_merge_commit ? ['merge'] : []),
    ...(settings.allow_squash_merge ? ['squash'] : []),
    ...(settings.allow_rebase_merge ? ['rebase'] : []),
  ]);
const Merged = z.object({ sha: z.string() });

export async function mergePullRequest(
  api: Api,
  repository: Repository,
  number: number,
  headCommit: string,
): Promise<{ mergeCommit: string }> {
  const path = `${pathOf(repository)}/pulls/${number}`;

  async function findMerge(): Promise<string | undefined> {
    const pull = await api.get(path, Pull);
    if (!pull.merged) return undefined;
    if (pull.head.sha !== headCommit) throw new GitHubRefusal(409, `Already merged, at ${pull.head.sha}`);
    return pull.merge_commit_sha ?? headCommit;
  }

  async function merge([method, ...others]: string[]): Promise<string> {
    try {
      return (await api.write('PUT', `${path}/merge`, { sha: headCommit, merge_method: method }, Merged)).sha;
    } catch (error) {
      if (!isRefusal(error, 405)) throw error;
      // A branch's rules can forbid a method that the repository's settings allow.
      if (others.length > 0 && /not allowed|must not contain merge commits/i.test(error.message)) return merge(others);
      // An earlier attempt's request may have landed since the last look.
      const commit = await findMerge();
      if (!commit) throw error;
      return commit;
    }
  }

  return { mergeCommit: (await findMerge()) ?? (await merge(await api.get(pathOf(repository), Methods))) };
}
