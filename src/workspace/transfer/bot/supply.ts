import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { refuse } from '../../../core/errors.ts';
import { realPath } from '../../../system/real-path.ts';
import { fetchMissingFiles, type Origin } from '../../clone.ts';
import { copyPath, learnSecrets } from '../../copy.ts';
import { isDirect } from '../../files.ts';
import { repositoryAt } from '../../repository.ts';
import { commitsAmong, packCommit, writeParcel } from '../packs.ts';
import type { RequestOf } from '../protocol.ts';
import { tar } from '../tar.ts';

// What a clone needs beyond the repository's history, each as one file.

export async function packPartial(origin: Origin, commit: string): Promise<string> {
  await fetchMissingFiles(origin, commit);
  return packCommit(origin, origin.repository.git, commit);
}

/** Nothing, if the user has not fetched it. */
export async function packSubmodule(
  origin: Origin,
  { path, commit }: RequestOf<'get-submodule'>,
): Promise<string | undefined> {
  const checkout = join(origin.repository.path, path);
  if (!isDirect(origin.repository.path, path) || !existsSync(join(checkout, '.git'))) return undefined;
  const { git } = repositoryAt(origin, checkout);
  return (await commitsAmong(git, [commit])).length > 0 ? packCommit(origin, git, commit) : undefined;
}

export async function archiveCopy(origin: Origin, path: string): Promise<string> {
  const { team, repository, secrets } = origin;
  if (!team.copy.some((typed) => copyPath(repository.path, typed) === path)) refuse({ code: 'copy-missing', path });
  await learnSecrets(secrets, repository.path, [path]);
  const source = realPath(path, repository.path);
  return writeParcel(origin, (file) => tar(origin, dirname(source), ['-cf', file, `./${basename(source)}`]));
}
