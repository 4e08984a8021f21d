import { z } from 'zod';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { readCi } from './ci.ts';
import { isRefusal } from './errors.ts';
import { readFeedback } from './feedback.ts';
import { Pull, stateOf } from './schemas.ts';
import { shorten } from './shorten.ts';
import type { NewPullRequest, OpenedPullRequest, PullRequest, Repository } from './types.ts';
import type { WriteAccess } from './write-access.ts';

const LONGEST_TITLE = 256;
const LONGEST_BODY = 65_536;

const Summary = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  merged_at: z.string().nullable(),
  head: z.object({ sha: z.string() }),
});

export async function openPullRequest(api: Api, request: NewPullRequest): Promise<OpenedPullRequest> {
  const { repository, head, base, title, body } = request;
  const path = `${pathOf(repository)}/pulls`;
  const label = `${head.owner}:${head.branch}`;

  async function find(): Promise<z.infer<typeof Summary> | undefined> {
    const pulls = await api.list(path, z.array(Summary), { head: label, state: 'all' });
    return pulls.find((pull) => pull.state === 'open' || (pull.merged_at && pull.head.sha === head.commit));
  }

  async function create(): Promise<z.infer<typeof Summary>> {
    const fields = { head: label, base, title: shorten(title, LONGEST_TITLE), body: shorten(body, LONGEST_BODY) };
    try {
      return await api.write('POST', path, fields, Summary);
    } catch (error) {
      // An earlier attempt's request may have landed since the search.
      const existing = isRefusal(error, 422) && (await find());
      if (!existing) throw error;
      return existing;
    }
  }

  const pull = (await find()) ?? (await create());
  return { number: pull.number, url: pull.html_url };
}

export async function readPullRequest(
  api: Api,
  writeAccess: WriteAccess,
  repository: Repository,
  number: number,
  now: number,
): Promise<PullRequest> {
  const pull = await api.get(`${pathOf(repository)}/pulls/${number}`, Pull);
  return {
    state: stateOf(pull),
    url: pull.html_url,
    mergeCommit: (pull.merged && pull.merge_commit_sha) || undefined,
    isDraft: pull.draft,
    headCommit: pull.head.sha,
    baseBranch: pull.base.ref,
    conflicts: conflictsOf(pull),
    obstacle: obstacleOf(pull),
    ci: await readCi(api, repository, pull.head.sha, now),
    ...(await readFeedback(api, writeAccess, repository, number)),
  };
}

function conflictsOf({ mergeable }: Pull): PullRequest['conflicts'] {
  if (mergeable === null) return 'unknown';
  return mergeable ? 'no' : 'yes';
}

function obstacleOf({ state, draft, mergeable, mergeable_state }: Pull): PullRequest['obstacle'] {
  if (state !== 'open') return undefined;
  if (draft) return 'draft';
  if (mergeable === false) return 'conflict';
  if (mergeable === null) return 'unknown';
  return (['behind', 'blocked', 'unknown'] as const).find((obstacle) => obstacle === mergeable_state);
}
