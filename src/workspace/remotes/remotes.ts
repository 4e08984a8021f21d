import { UserError } from '../../core/errors.ts';
import type { Remotes } from '../../core/ports.ts';
import { messageOf } from '../../system/errors.ts';
import { readGitSettings } from '../git-settings.ts';
import { readCommits } from '../history/commits.ts';
import { pin } from '../history/copies.ts';
import type { WorkspaceContext } from '../repository.ts';
import { repositoryAt } from '../repository.ts';
import { noteMergedOnHost } from './merged.ts';
import { addressOf, readRemoteSettings } from './settings.ts';

const BRANCH_MOVED = /\[rejected\].*\((?:fetch first|non-fast-forward)\)/;

export function createRemotes(context: WorkspaceContext): Remotes {
  return {
    async list(project, base) {
      const { urls, get } = await readRemoteSettings(repositoryAt(context, project));
      const tracked = get(`branch.${base}.remote`);
      const preferred = [
        get(`branch.${base}.pushremote`),
        get('remote.pushdefault'),
        tracked,
        'origin',
        ...urls.keys(),
      ];
      return [...new Set(preferred)].flatMap((name = '') => {
        const url = urls.get(name);
        const tracks = name === tracked ? get(`branch.${base}.merge`)?.replace('refs/heads/', '') : undefined;
        return url ? { name, url, tracks, isChosenBase: get(`remote.${name}.gh-resolved`) === 'base' } : [];
      });
    },

    async push({ team, work }, { remote, repository: name, branch }) {
      const repository = repositoryAt(context, work?.project ?? '');
      const { git } = repository;
      const commit = work?.commit ?? '';
      const address = name ? addressOf(await readRemoteSettings(repository), remote, name) : remote;
      // Git's hooks are off, and it is a hook that would upload these.
      if ((await readGitSettings(repository, context.paths.home)).usesLfs)
        await git(['lfs', 'push', '--', address, commit]);
      try {
        await git(['push', '--quiet', '--no-follow-tags', '--', address, `${commit}:refs/heads/${branch}`]);
      } catch (error) {
        throw BRANCH_MOVED.test(messageOf(error)) ? new UserError({ code: 'branch-moved', branch }, error) : error;
      }
      await pin({ repository, team: { id: team } }, commit);
    },

    noteMerged: noteMergedOnHost.bind(undefined, context),

    async titlesOf({ work }) {
      const commits = work?.project
        ? await readCommits(repositoryAt(context, work.project).git, work.commit, [work.start], '--no-merges')
        : [];
      return commits.map(({ message }) => message.split('\n', 1).join(''));
    },
  };
}
