import type { Verdict } from '../../../core/checks/record.ts';
import type { Event, EventOf } from '../../../core/events.ts';
import type { JobOf } from '../../../core/ports.ts';
import type { KeptWork, Result } from '../../../core/tasks/result.ts';
import { measure } from '../../changes.ts';
import { type Origin, originOf } from '../../clone.ts';
import { commitAt, isAncestor, listRefs } from '../../git.ts';
import { refsOf, repositoryOf, tipOf, type WorkspaceContext } from '../../repository.ts';
import { clonesOf } from '../../task-branch.ts';
import { type RemoteJob, taskIdOf } from '../protocol.ts';
import { arrived } from './receive-files.ts';
import { keptCommit } from './receive-work.ts';

/** Verifies the branches, commits and files that an event names. What the bot can find out itself, it does. */
export async function admit(context: WorkspaceContext, job: RemoteJob, event: Event): Promise<Event> {
  if ('task' in event && event.task !== undefined && event.task !== taskIdOf(job)) throw unfit('another task');
  switch (event.type) {
    case 'reported':
      return {
        ...event,
        artifacts: event.artifacts.map((each) => ('path' in each ? arrived(context, job, each) : each)),
      };
    case 'prepared':
      if (job.kind !== 'prepare') break;
      if (!(await isOwnBranch(context, job, event.branch))) throw unfit("a branch that is not the task's");
      return event;
    case 'checked':
      if (job.kind !== 'check') break;
      return { ...event, result: await admitResult(await originOf(context, job.team), job, event.result) };
    case 'released':
      if (job.kind === 'release') return admitReleased(context, job, event);
      break;
    default:
      return event;
  }
  throw unfit('the result of another job');
}

async function isOwnBranch(
  context: WorkspaceContext,
  { task, team }: JobOf<'prepare'>,
  name: string,
): Promise<boolean> {
  if (task.git.branch) return name === task.git.branch;
  const clones = await clonesOf({ repository: await repositoryOf(context, team), team }, task);
  return clones.some(({ branch }) => branch === name);
}

async function admitResult(origin: Origin, job: JobOf<'check'>, result: Result): Promise<Result> {
  const { repository, team } = origin;
  const { task } = job;
  const { verdict, baseVerdict, flags, leftovers, unsigned } = result;
  const { commit } = result.changes;
  if (![commit, baseVerdict?.commit ?? commit].every((id) => /^[0-9a-f]{40,64}$/.test(id))) throw unfit('no commit');
  const [changes, saved] = await Promise.all([
    tipOf(repository, team.base).then((tip) => measure(origin, commit, tip)),
    commitAt(repository.git, `${refsOf(team).work}/${task.git.branch}`),
  ]);
  if (commit !== saved && commit !== changes.start) throw unfit('a commit that the task has not saved');
  if (verdict && verdict.commit !== commit) throw unfit('a verdict on another commit');
  if (baseVerdict && !(await isAncestor(repository.git, baseVerdict.commit, commit))) throw unfit('another base');

  // A verdict that still holds is given again, with the log that the bot has.
  const logs = [task.result?.verdict, task.result?.baseVerdict, team.baseCheck.verdict].map((old) => old?.failure?.log);
  const withLog = (given: Verdict | undefined): Verdict | undefined => {
    if (!given?.failure?.log) return given;
    const { log } = given.failure;
    const known = logs.find((old) => old?.path === log.path);
    return { ...given, failure: { ...given.failure, log: known ?? arrived(origin, job, log) } };
  };
  return { changes, verdict: withLog(verdict), baseVerdict: withLog(baseVerdict), flags, leftovers, unsigned };
}

async function admitReleased(
  context: WorkspaceContext,
  job: JobOf<'release'>,
  event: EventOf<'released'>,
): Promise<Event> {
  const { task, team, machine } = job;
  // A project that is gone must not keep its tasks from ending.
  const branches = await repositoryOf(context, team)
    .then(({ git }) => listRefs(git, 'refs/heads'))
    .catch(() => new Map<string, string>());
  const exists = (branch: string | undefined): boolean => branches.has(`refs/heads/${branch}`);
  const admitKept = (kept: KeptWork): KeptWork => {
    if (!kept.branches.every((branch) => keptCommit(task, branch))) throw unfit("a branch that is not the task's");
    return {
      ...kept,
      branches: kept.branches.filter(exists),
      // It has none of its own if all of its files have arrived.
      folder: kept.folder ? `${machine}:${kept.folder}` : kept.count > 0 ? context.paths.kept(task.id) : undefined,
      files: kept.files.map((file) => arrived(context, job, file)),
    };
  };
  return {
    ...event,
    saved: task.hasRun && !event.failure && exists(task.git.branch),
    kept: event.kept && admitKept(event.kept),
    failure: event.failure && `${machine}:${event.failure}`,
  };
}

function unfit(what: string): Error {
  return new Error(`The worker's event names ${what}.`);
}
