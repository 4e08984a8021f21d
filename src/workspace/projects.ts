import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { refuse } from '../core/errors.ts';
import { slug } from '../core/parse-input.ts';
import type { Projects } from '../core/ports.ts';
import type { Project } from '../core/teams/record.ts';
import { whyClosed } from '../sandbox/closed-paths.ts';
import { whyWithheld } from '../sandbox/team-spec.ts';
import { messageOf } from '../system/errors.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import { copyPath, learnSecrets } from './copy.ts';
import { openDiff } from './diff/reader.ts';
import { commitAt } from './git.ts';
import { mergedAmong } from './jobs/measure-outcome.ts';
import { suggestChecks } from './project-commands.ts';
import { repositoryAt, repositoryOf, type WorkspaceContext } from './repository.ts';
import { countUncommitted, takeSnapshot } from './uncommitted.ts';

export function createProjects(context: WorkspaceContext): Projects {
  const { paths, secrets } = context;

  async function branches(path: string): Promise<string[]> {
    const { git } = repositoryAt(context, path);
    const names = await git(['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads']);
    return names.split('\n').filter(Boolean);
  }

  return {
    names: async () => (paths.projects ? repositoriesIn(paths.projects) : []),
    resolve: async (typed) => inspect(context, await locate(context, typed.trim())),
    branches,
    async resolveBranch(path, typed) {
      const known = await branches(path);
      return meant(known, typed.trim()) ?? refuse({ code: 'unknown-branch', branch: typed, known });
    },
    async verifyCopy(project, copy) {
      const { git } = repositoryAt(context, project);
      for (const typed of copy) {
        const path = copyPath(project, typed);
        if (!path || (await git(['ls-files', '--', path])) !== '') refuse({ code: 'bad-copy', path: typed });
      }
    },
    async resolveFolder(typed) {
      const asPath = typed.replace(/^(?:[~～]|\$HOME)(?=\/|$)/, () => paths.home);
      const project = paths.projects && !isAbsolute(asPath) && meant(await repositoriesIn(paths.projects), typed);
      const folder = project ? realPath(project, paths.projects) : isAbsolute(asPath) && realPath(asPath);
      if (!folder || !existsSync(folder)) refuse({ code: 'unknown-folder', typed });
      const holds = whyClosed(context, folder);
      return holds ? refuse({ code: 'closed-folder', typed, holds }) : folder;
    },

    verifyVariables(variables) {
      for (const variable of variables) {
        const reason = whyWithheld(context, variable);
        if (reason) refuse({ code: `${reason}-variable`, name: variable.name });
      }
    },

    hasUncommitted: async (team) =>
      (await countUncommitted({ team, repository: await repositoryOf(context, team) })) > 0,
    snapshot: (team) => takeSnapshot(context, team),
    mergedAmong: (outcomes) => mergedAmong(context, outcomes),
    suggestChecks: async (path) => suggestChecks(path),
    diff: (outcome, scope) => openDiff(context, outcome, scope),
    async learnSecrets({ project, copy, env }) {
      for (const { name, value } of env) if (value === undefined) secrets.add(context.env[name] ?? '', name);
      if (project) await learnSecrets(secrets, project.path, copy);
    },
  };
}

export async function repositoriesIn(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names.filter((name) => existsSync(join(folder, name, '.git'))).sort();
}

/** Only what is directly in the projects folder is on offer; a symlink that the owner put there counts. */
async function locate({ paths }: WorkspaceContext, typed: string): Promise<Project> {
  const folder = paths.projects ?? refuse({ code: 'projects-unset' });
  const known = await repositoriesIn(folder);
  const asPath = typed.replace(/^~(?=\/|$)/, () => paths.home);
  const real = realPath(asPath, folder);
  const name = known.find((other) => realPath(other, folder) === real) ?? meant(known, typed);
  if (name) return { name, path: realPath(name, folder) };
  if (!isWithin(folder, resolve(folder, asPath))) refuse({ code: 'project-outside', name: typed });
  return refuse(
    existsSync(real) ? { code: 'not-a-repository', name: typed } : { code: 'unknown-project', name: typed, known },
  );
}

async function inspect(context: WorkspaceContext, { name, path }: Project): Promise<Project> {
  const { git } = repositoryAt(context, path);
  const [commit, head] = await Promise.all([commitAt(git, 'HEAD'), git.ask(['symbolic-ref', '--quiet', 'HEAD'])]).catch(
    (error: unknown) => refuse({ code: 'project-unusable', name, detail: messageOf(error) }),
  );
  if (!commit) refuse({ code: 'no-commit', name });
  return { name, path, branch: head?.replace('refs/heads/', '') };
}

/** An exact match goes before one in another letter case or width. */
function meant(known: string[], typed: string): string | undefined {
  return known.includes(typed) ? typed : known.find((name) => slug(name) === slug(typed));
}
