import { dirname, join } from 'node:path';
import { type Verdict, verdictOn } from '../../core/checks/record.ts';
import { UserError } from '../../core/errors.ts';
import { type Flag, flagsFor } from '../../core/outcomes/flags.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { Task, WorkspaceReport } from '../../core/tasks/record.ts';
import type { Leftover, Result } from '../../core/tasks/result.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Changes } from '../../core/values.ts';
import { filesWithMarkers } from '../changes.ts';
import { type Clone, openClone, originOf } from '../clone.ts';
import { isDirect } from '../files.ts';
import { changedTests, findFlags } from '../flags/find-flags.ts';
import { onPaths } from '../git.ts';
import { baseIsGone, type WorkspaceContext } from '../repository.ts';
import { isRebasing } from '../saving/commit-work.ts';
import { fingerprintOf, isSameContent } from '../saving/fingerprints.ts';
import { listLeftovers } from '../saving/leftovers.ts';
import { saveWork } from '../saving/save-work.ts';
import { provide, unsavedFiles } from '../saving/unsaved-files.ts';
import { runCheck, type Terms } from '../team-commands.ts';
import { flagDropped } from '../uncommitted.ts';
import { judgeCommit } from '../verdict.ts';

type Finding = Extract<WorkspaceReport, { type: 'checked' | 'unfinished' | 'host-needed' }>;
type Judged = Pick<Result, 'verdict' | 'baseVerdict' | 'flags'> & { hostToAsk?: string | undefined };

export async function check(
  context: WorkspaceContext,
  job: JobOf<'check'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const { team, task } = job;
  const clone = await openClone(await originOf(context, team), task.id);
  if (!clone) throw new UserError({ code: 'workspace-gone' });
  await submit({ ...(await examine(clone, job, signal)), task: task.id, attempt: task.attempt });
}

async function examine(
  clone: Clone,
  { team, task, confinement }: JobOf<'check'>,
  signal: AbortSignal,
): Promise<Finding> {
  if (isRebasing(clone)) return { type: 'unfinished', files: [] };
  const { git } = clone.repository;
  const changes = (await saveWork(clone, task, 'finished')) ?? baseIsGone(team.base);
  const commands = [team.check, team.setup].filter((command) => command !== undefined);
  const [marked, dropped, flags, unsaved] = await Promise.all([
    filesWithMarkers(git, changes),
    changes.files > 0 ? flagDropped(git, task.git.snapshots ?? [], changes.commit) : [],
    changes.files > 0 ? findFlags(git, changes, commands) : [],
    unsavedFiles(clone),
  ]);
  if (marked.length > 0) return { type: 'unfinished', files: marked };

  const terms = { confinement, access: task.grants, signal };
  const isChecked = team.check && confinement !== 'forbidden';
  const { hostToAsk: host, ...judged }: Judged = isChecked
    ? (earlierJudgement(team, task, changes) ?? (await judgeWork(clone, task, changes, unsaved, terms)))
    : { flags: [] };
  if (host) return { type: 'host-needed', host };
  const leftovers = await listLeftovers(clone, task, unsaved.length > 0 ? await unsavedFiles(clone) : []);
  const { unsigned } = clone.record;
  return {
    type: 'checked',
    result: { ...judged, changes, flags: [...dropped, ...judged.flags, ...flags], leftovers, unsigned },
  };
}

/** Work that has not changed keeps its pass. A failure is tried again, in case it was chance, unless the base has it too. */
function earlierJudgement(team: Team, { result, retryCounts }: Task, { commit }: Changes): Judged | undefined {
  const verdict = verdictOn(commit, team, result?.verdict);
  if (!result || !verdict || (verdict.failure && !(result.baseVerdict?.failure && retryCounts.checks > 0)))
    return undefined;
  const flags = result.flags.filter(({ kind }) => kind === 'needs-own-tests');
  return { verdict, baseVerdict: result.baseVerdict, flags };
}

/** In a clone of its own, so that nothing that the member installed, built or cached can sway the verdict. */
async function judgeWork(
  clone: Clone,
  task: Task,
  changes: Changes,
  unsaved: Leftover[],
  terms: Terms,
): Promise<Judged> {
  const start = { branch: clone.record.branch, commit: changes.commit };
  const judged = await judgeCommit(
    clone,
    `${task.id}-check`,
    start,
    terms,
    async (judgement, fresh): Promise<Judged> => {
      const { verdict, hostToAsk, isSetUp } = judgement;
      await noteReproduced(clone, fresh, unsaved);
      return { verdict, hostToAsk, flags: verdict.failure ? [] : await tryOldTests(fresh, changes, terms, isSetUp) };
    },
  );
  if (!judged.verdict?.failure || judged.hostToAsk) return judged;
  const baseVerdict = changes.start === changes.commit ? judged.verdict : await judgeBase(clone, task, changes, terms);
  return { ...judged, baseVerdict };
}

/** An ignored file that the check has made again, byte for byte, is build output. */
async function noteReproduced(clone: Clone, fresh: Clone, unsaved: Leftover[]): Promise<void> {
  const reproduced: [string, string][] = [];
  for (const { name } of unsaved.filter(({ kind }) => kind === 'ignored' || kind === 'submodule')) {
    const own = join(clone.folders.workspace, name);
    const { workspace } = fresh.folders;
    const isSame = isDirect(workspace, dirname(name)) && (await isSameContent(own, join(workspace, name)));
    if (isSame) reproduced.push([name, await fingerprintOf(own)]);
  }
  if (reproduced.length > 0) provide(clone, reproduced);
}

/** Runs the check again with the base's version of the tests that the work has changed. */
async function tryOldTests(fresh: Clone, changes: Changes, terms: Terms, isSetUp: boolean): Promise<Flag[]> {
  const tests = changes.files > 0 ? await changedTests(fresh.repository.git, changes) : [];
  if (tests.length === 0 || !fresh.team.check) return [];
  await onPaths(fresh.git, ['checkout', '--quiet', changes.start], tests);
  return (await runCheck(fresh, fresh.team.check, terms, isSetUp)) ? flagsFor('needs-own-tests', tests) : [];
}

async function judgeBase(clone: Clone, task: Task, { start }: Changes, terms: Terms): Promise<Verdict | undefined> {
  const { team, repository } = clone;
  // The team's own verdict is from the bot's machine, and a worker may lack a tool.
  const ofTeam = task.machine ? undefined : team.baseCheck.verdict;
  const known = verdictOn(start, team, task.result?.baseVerdict) ?? verdictOn(start, team, ofTeam);
  // Every check fails on an empty repository, which says nothing.
  if (known || (await repository.git(['ls-tree', start])) === '') return known;
  return (await judgeCommit(clone, `${task.id}-base`, { branch: team.base, commit: start }, terms)).verdict;
}
