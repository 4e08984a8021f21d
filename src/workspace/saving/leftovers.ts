import { basename, dirname } from 'node:path';
import type { Task } from '../../core/tasks/record.ts';
import { LEFTOVERS_LISTED, type Leftover, leftover } from '../../core/tasks/result.ts';
import { isWithin } from '../../system/real-path.ts';
import type { Clone } from '../clone.ts';
import { leftCommits } from './left-commits.ts';

const PICTURE = /\.(png|jpe?g|gif|webp|avif|bmp|mp4|webm|mov)$/i;
/** More files than this in one folder are named as that folder. */
const MOST_NAMED = 5;

/** What to ask the member about, and tell the user of. The clone's work must have been committed. */
export async function listLeftovers(clone: Clone, task: Task, files: Leftover[]): Promise<Leftover[]> {
  const inDoubt: Leftover[] = [];
  for (const file of files) {
    const isArtifact = task.git.artifacts.includes(file.name);
    if (!isArtifact || file.kind === 'secret' || (await maybeWork(clone, file))) inDoubt.push(file);
  }
  const commits = (await leftCommits(clone)).map(({ kind, name }) => ({ kind, name }));
  const order = leftover.shape.kind.options;
  return [...commits, ...byFolder(inDoubt)]
    .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .slice(0, LEFTOVERS_LISTED)
    .map(({ kind, name }) => ({ kind, name: clone.secrets.mask(name) }));
}

/** An artifact may be work as well if another file names it, or if it could be a project's source or docs. */
async function maybeWork({ git, record, team }: Clone, { kind, name }: Leftover): Promise<boolean> {
  if (kind !== 'artifact') return false;
  const search = ['grep', '--quiet', '--fixed-strings', '-e', basename(name), record.commit, '--'];
  // A worker's mirror of the bot's own repository is a project without a name.
  return (team.project?.name && !PICTURE.test(name)) || (await git.ask(search)) !== undefined;
}

export function byFolder(files: Leftover[]): Leftover[] {
  return [...Map.groupBy(files, ({ kind, name }) => `${kind} ${name.split('/', 1)}`).values()].flatMap((group) => {
    const [first] = group;
    if (!first || group.length <= MOST_NAMED || first.kind === 'secret') return group;
    let folder = dirname(first.name);
    while (!group.every(({ name }) => isWithin(folder, name))) folder = dirname(folder);
    return [{ kind: first.kind, name: `${folder}/` }];
  });
}
