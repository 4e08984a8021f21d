// The parts of GitHub's answers that more than one operation reads.
import { z } from 'zod';
import type { IssueState, Repository } from './types.ts';

export const Time = z.iso.datetime({ offset: true }).transform((time) => Date.parse(time));

export const Text = z
  .string()
  .nullish()
  .transform((text) => text?.trim() ?? '');

/** GitHub shows a deleted account as "ghost". */
export const Author = z
  .object({ login: z.string(), type: z.string() })
  .nullable()
  .transform((user) => ({ login: user?.login ?? 'ghost', isPerson: user?.type === 'User' }));

export const RepositoryName = z
  .object({ name: z.string(), owner: z.object({ login: z.string() }) })
  .transform(({ owner, name }): Repository => ({ owner: owner.login, name }));

export const Comments = z.array(
  z.object({ id: z.number(), user: Author, body: Text, created_at: Time, html_url: z.string() }),
);

export const Pull = z.object({
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  draft: z.boolean().default(false),
  merged: z.boolean(),
  /** While the pull request is open, this is only GitHub's trial merge. */
  merge_commit_sha: z.string().nullish(),
  mergeable: z.boolean().nullable(),
  mergeable_state: z.string(),
  maintainer_can_modify: z.boolean(),
  head: z.object({ ref: z.string(), sha: z.string(), repo: RepositoryName.nullable() }),
  base: z.object({ ref: z.string() }),
});
export type Pull = z.infer<typeof Pull>;

export function stateOf(pull: Pull): IssueState {
  return pull.merged ? 'merged' : pull.state;
}
