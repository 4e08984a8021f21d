import { z } from 'zod';
import { pathOf } from './addresses.ts';
import type { Api } from './api.ts';
import { RepositoryName } from './schemas.ts';
import type { Repository, RepositoryDetails } from './types.ts';

const Details = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  parent: RepositoryName.optional(),
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }).optional(),
});

export async function readRepository(api: Api, repository: Repository): Promise<RepositoryDetails> {
  const { owner, name, parent, default_branch, permissions } = await api.get(pathOf(repository), Details);
  return {
    repository: { owner: owner.login, name },
    parent,
    defaultBranch: default_branch,
    canPush: permissions?.push ?? false,
  };
}
