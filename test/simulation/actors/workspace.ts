import { type Verdict, verdictOn } from '../../../src/core/checks/record.ts';
import type { Event } from '../../../src/core/events.ts';
import type { Leftover } from '../../../src/core/tasks/result.ts';
import type { Team } from '../../../src/core/teams/record.ts';
import type { Changes } from '../../../src/core/values.ts';
import type { WorkspaceHandlers } from '../../../src/workspace/handlers.ts';
import { type Scripts, signatureOf } from './script.ts';

export const workspaceScripts: Scripts<keyof WorkspaceHandlers> = {
  prepare:
    ({ job, submit }) =>
    (dice) => {
      if (dice?.chance(5) && !job.task.grants.hosts.includes('downloads.test'))
        return submit({ type: 'host-needed', ...signatureOf(job), host: 'downloads.test' });
      const conflicts = dice?.chance(10) ? ['a.ts'] : [];
      const setupFailure = job.team.setup && dice?.chance(60) ? { command: job.team.setup, output: 'no' } : undefined;
      return submit({ type: 'prepared', ...signatureOf(job), branch: `team/${job.task.id}`, conflicts, setupFailure });
    },

  check:
    ({ world, job, submit }) =>
    (dice) => {
      if (job.confinement === 'sandboxed' && dice?.chance(5))
        return submit({ type: 'host-needed', ...signatureOf(job), host: 'example.com' });
      if (dice?.chance(5)) return submit({ type: 'unfinished', ...signatureOf(job), files: ['a.ts'] });
      const changes = changesAt(world.unique('commit'), dice?.chance(15) ? 0 : 2);
      const isChecked = job.team.check && job.confinement !== 'forbidden';
      const verdict = isChecked ? verdictOf(changes.commit, job.team, dice?.chance(45)) : undefined;
      const leftovers: Leftover[] = dice?.chance(10) ? [{ kind: 'stash', name: world.unique('stash') }] : [];
      return submit({ type: 'checked', ...signatureOf(job), result: { changes, verdict, flags: [], leftovers } });
    },

  'check-base':
    ({ job: { team, confinement }, submit }) =>
    (dice) => {
      const about = { team: team.id, attempt: team.baseCheck.attempt };
      const isChecked = team.check && confinement !== 'forbidden';
      if (isChecked && dice?.chance(5)) return submit({ type: 'base-needs-host', ...about, host: 'example.com' });
      return submit({
        type: 'base-checked',
        ...about,
        verdict: isChecked ? verdictOf('base', team, dice?.chance(15)) : undefined,
      });
    },

  'check-outcome':
    ({ job: { team, outcome, confinement }, submit }) =>
    (dice) => {
      const verdict = verdictOf(outcome.work?.commit ?? '', team, dice?.chance(25));
      return submit({
        type: 'outcome-checked',
        outcome: outcome.id,
        verdict: confinement === 'forbidden' ? undefined : verdict,
      });
    },

  'measure-outcome':
    ({ job: { outcome }, submit }) =>
    (dice) => {
      const rest = dice?.chance(50) ? undefined : { changes: changesAt(outcome.work?.commit ?? '', 1), flags: [] };
      return submit({ type: 'outcome-measured', outcome: outcome.id, rest });
    },

  release:
    ({ job, submit }) =>
    (dice) =>
      submit({ type: 'released', ...signatureOf(job), saved: true, failure: dice?.chance(10) ? 'in use' : undefined }),

  combine:
    ({ job: { team, merge, confinement }, submit }) =>
    (dice) => {
      const about = { merge: merge.id, attempt: merge.attempt };
      if (dice?.chance(20)) return submit({ type: 'merge-conflicted', ...about, files: ['a.ts'] });
      const isFastForward = merge.checks !== 'always' && dice?.chance(25);
      const changes = changesAt(isFastForward ? merge.commit : `${merge.commit}+tip`, 2);
      let verdict = verdictOn(changes.commit, team, merge.verdict);
      if (team.check && !isFastForward && merge.checks !== 'never') {
        if (confinement === 'forbidden') return submit({ type: 'merge-needs-consent', ...about });
        if (confinement === 'sandboxed' && dice?.chance(10))
          return submit({ type: 'merge-needs-host', ...about, host: 'example.com' });
        verdict = verdictOf(changes.commit, team, dice?.chance(20));
        if (verdict.failure) return submit({ type: 'merge-check-failed', ...about, verdict });
      }
      return submit({ type: 'combined', ...about, candidate: { verdict, changes } });
    },

  land:
    ({ job: { merge }, submit }) =>
    (dice) => {
      const about = { merge: merge.id, attempt: merge.attempt };
      const setbacks: Event[] = [
        { type: 'tip-moved', ...about },
        { type: 'merge-refused', ...about, obstacle: { kind: 'uncommitted', files: ['a.ts'] } },
      ];
      return submit((dice?.chance(30) && dice.pick(setbacks)) || { type: 'landed', ...about });
    },

  'clone-for-plan':
    ({ job: { plan }, submit }) =>
    () =>
      submit({ type: 'plan-cloned', branch: `team/${plan.id}`, plan: plan.id, attempt: plan.attempt }),

  close:
    ({ job, submit }) =>
    () =>
      submit({ type: 'team-closed', team: job.team.id, branches: [] }),
};

export function verdictOf(commit: string, { check, setup }: Team, fails = false): Verdict {
  return { commit, check, setup, failure: fails ? { cause: 'failed', output: 'no' } : undefined };
}

export function changesAt(commit: string, files: number): Changes {
  return { start: 'base', commit, files, added: files, removed: 0, hasRemote: true };
}
