import { hash } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { problemOf } from '../../../core/errors.ts';
import type { JobOf } from '../../../core/ports.ts';
import type { Task } from '../../../core/tasks/record.ts';
import { linesOf, sharedGitFolder } from '../../../system/git-layout.ts';
import { realPath } from '../../../system/real-path.ts';
import type { Origin } from '../../clone.ts';
import { copyPath } from '../../copy.ts';
import { entryAt } from '../../files.ts';
import { listRefs, updateRefs } from '../../git.ts';
import { pinAdditions } from '../../history/copies.ts';
import { refsOf, refWord, tipOf } from '../../repository.ts';
import { reserveBranch } from '../../task-branch.ts';
import { currentClones } from '../../task-clone.ts';
import { countUncommitted } from '../../uncommitted.ts';
import { commitsAmong } from '../packs.ts';
import { type Description, type RemoteJob, type RequestOf, taskIdOf } from '../protocol.ts';

const SHARED = /^refs\/(tags|remotes)\//;

export async function describe(origin: Origin, job: RemoteJob, asked: RequestOf<'describe'>): Promise<Description> {
  const { repository, team } = origin;
  const { promisor, filters, ...settings } = origin.settings;
  const leftOut = job.kind === 'prepare' && !job.task.hasRun ? countUncommitted(origin) : undefined;
  const branch = job.kind === 'prepare' ? await beforePrepare(origin, job.task, asked.clone) : undefined;
  const [all, tip, commits, copy] = await Promise.all([
    listRefs(repository.git, 'refs/heads', 'refs/tags', 'refs/remotes', refsOf(team).all),
    tipIfAny(origin),
    commitsAmong(repository.git, commitsOf(job)),
    Promise.all(team.copy.map((typed) => describeCopy(repository.path, typed))),
  ]);
  if (tip) all.set(`refs/heads/${team.base}`, tip);
  const { clones } = refsOf(team);
  const { shared = [], own = [] } = Object.groupBy(all, ([name]) => {
    if (name.startsWith(`${clones}/`) && !name.startsWith(`${clones}/${refWord(taskIdOf(job))}/`)) return 'unneeded';
    if (job.kind === 'prepare' && isOthersWork(name, job, branch)) return 'unneeded';
    return SHARED.test(name) ? 'shared' : 'own';
  });
  const digest = hash('sha256', shared.join());
  return {
    refs: own,
    shared: { digest, refs: digest === asked.shared ? undefined : shared },
    commits,
    shallow: linesOf(join(sharedGitFolder(repository.path), 'shallow')),
    isPartial: promisor !== undefined,
    settings: { ...settings, filters: [...filters] },
    copy,
    branch,
    leftOut: await leftOut,
  };
}

/** A new task has no use for the team's other branches, and would wait for their objects. */
function isOthersWork(ref: string, { team, task }: JobOf<'prepare'>, own: string | undefined): boolean {
  const name = /^refs\/(?:heads|teamlead\/[^/]+\/work)\/(team\/.*)/.exec(ref)?.[1];
  const { pull, branch, mergeInto } = task.git;
  return !task.hasRun && !!name && ![team.base, own, branch, mergeInto, ...pull].includes(name);
}

/** Does here what `prepare` will do to the worker's mirror, from which no ref is taken. Gives a new clone's branch. */
async function beforePrepare(origin: Origin, task: Task, clone: number | undefined): Promise<string | undefined> {
  const { repository, team } = origin;
  const others = task.git.pull.filter((name) => name !== team.base);
  for (const name of task.git.branch ? [...others, task.git.branch] : others) await pinAdditions(origin, name);
  const goesOn = task.hasRun && clone !== undefined && (await currentClones(origin, task))(clone);
  if (!goesOn) return (await reserveBranch(origin, task)).branch;
  if (task.git.pull.includes(team.base)) {
    const tip = await tipOf(repository, team.base);
    await updateRefs(repository.git, [['update', `${refsOf(team).bases}/${tip}`, tip]]);
  }
  return undefined;
}

/** Work is saved even when its base is gone. */
export function tipIfAny({ repository, team }: Origin): Promise<string | undefined> {
  return tipOf(repository, team.base).catch((error: unknown) => {
    if (problemOf(error, 'base-gone')) return undefined;
    throw error;
  });
}

function commitsOf(job: RemoteJob): string[] {
  if (job.kind !== 'review') {
    const { after, git } = job.task;
    return [...after.map(({ commit }) => commit), git.wip, ...(git.snapshots ?? [])].filter(
      (commit) => commit !== undefined,
    );
  }
  const { changes, builtOn, earlier } = job.request;
  return [changes.start, changes.commit, ...builtOn, ...(earlier ? [earlier.commit] : [])];
}

async function describeCopy(project: string, typed: string): Promise<Description['copy'][number]> {
  const path = copyPath(project, typed);
  if (!path) return { path: typed };
  const source = realPath(path, project);
  const names = entryAt(source)?.isDirectory() ? await readdir(source, { recursive: true }) : [''];
  const entries = await Promise.all(names.map((name) => lstat(join(source, name))));
  return { path, version: hash('sha256', [source, names, entries.map(({ size, ctimeMs }) => [size, ctimeMs])].join()) };
}
