import { join } from 'node:path';
import type { Finding } from '../../app/checks.ts';
import { passed, warned } from '../../app/checks.ts';
import { githubOf } from '../../app/github.ts';
import type { Configuration } from '../../app/settings/load.ts';
import { explainError, wording } from '../../app/terminal.ts';
import { SECOND } from '../../core/limits.ts';
import { nameOf } from '../../github/deps.ts';
import type { Repository } from '../../github/types.ts';
import { describeError } from '../../language/wording.ts';
import { createSecrets } from '../../system/secrets.ts';
import { repositoriesIn } from '../../workspace/projects.ts';
import { createRemotes } from '../../workspace/remotes/remotes.ts';

const ASKING_MS = 20 * SECOND;

/** Says nothing where no project has a remote on GitHub. The bot works without it, so nothing here is an error. */
export async function checkGitHub(configuration: Configuration): Promise<Finding[]> {
  const { paths } = configuration;
  const secrets = createSecrets();
  const github = githubOf(configuration, secrets);
  const remotes = createRemotes({ ...configuration, secrets, botSecrets: [], describeError });
  const projects = paths.projects ? await repositoriesIn(paths.projects) : [];
  const repositories: Repository[] = [];
  for (const name of projects) {
    const [remote] = await remotes.list(join(paths.projects ?? '', name), '').catch(() => []);
    const repository = remote && (await github.repositoryOf(remote.url));
    if (repository) repositories.push(repository);
  }
  if (repositories.length === 0) return [];
  if (!(await github.isSignedIn())) return [warned(wording.doctor.noGitHubToken)];

  const signal = AbortSignal.timeout(ASKING_MS);
  try {
    const login = await github.signedInAs(signal);
    const reads = await Promise.allSettled(repositories.map((repository) => github.readRepository(repository, signal)));
    const closed = repositories.filter((_, index) => reads[index]?.status === 'rejected').map(nameOf);
    return [
      passed(wording.doctor.gitHubWorks(login)),
      ...(closed.length > 0 ? [warned(wording.doctor.gitHubClosed(closed))] : []),
    ];
  } catch (error) {
    return [warned(wording.doctor.gitHubFails(secrets.mask(explainError(error))))];
  }
}
