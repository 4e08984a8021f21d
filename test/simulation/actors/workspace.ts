import type { Event } from '../../../src/core/events.ts';
import type { Changes, Verdict } from '../../../src/core/values.ts';
import type { Dice } from '../dice.ts';
import { type Scripts, signatureOf } from './script.ts';

type Kind = 'prepare' | 'check' | 'release' | 'combine' | 'land' | 'open-pr' | 'clone-for-plan' | 'close';

export const workspaceScripts: Scripts<Kind> = {
  prepare:
    ({ job, submit }) =>
    (dice) => {
      if (dice?.chance(5) && !job.task.grants.hosts.includes('downloads.test'))
        return submit({ type: 'host-needed', ...signatureOf(job), host: 'downloads.test' });
      const conflicts = dice?.chance(10) ? ['a.ts'] : [];
      return submit({ type: 'prepared', ...signatureOf(job), branch: `team/${job.task.id}`, conflicts });
    },

  check:
    ({ world, job, submit }) =>
    (dice) => {
      if (job.confinement === 'sandboxed' && dice?.chance(5))
        return submit({ type: 'host-needed', ...signatureOf(job), host: 'example.com' });
      if (dice?.chance(25)) return submit({ type: 'check-failed', ...signatureOf(job), command: 'make', output: 'no' });
      const verdict = job.team.check && job.confinement !== 'forbidden' ? verdictOf(dice) : 'unchecked';
      const changes = changesAt(world.unique('commit'), dice?.chance(15) ? 0 : 2);
      return submit({ type: 'checked', ...signatureOf(job), verdict, changes });
    },

  release:
    ({ job, submit }) =>
    (dice) =>
      submit({ type: 'released', ...signatureOf(job), saved: true, kept: dice?.chance(10) ? 'in use' : undefined }),

  combine:
    ({ job: { team, merge, confinement }, submit }) =>
    (dice) => {
      const about = { merge: merge.id, attempt: merge.attempt };
      if (dice?.chance(20)) return submit({ type: 'merge-conflicted', ...about });
      const isFastForward = !merge.recheck && dice?.chance(25);
      if (team.check && !isFastForward) {
        if (confinement === 'forbidden') return submit({ type: 'merge-needs-consent', ...about });
        if (confinement === 'sandboxed' && dice?.chance(10))
          return submit({ type: 'merge-needs-host', ...about, host: 'example.com' });
        if (dice?.chance(20))
          return submit({ type: 'merge-check-failed', ...about, command: team.check, output: 'no' });
      }
      return submit({
        type: 'combined',
        ...about,
        verdict: merge.verdict,
        changes: changesAt(`${merge.commit}+tip`, 2),
      });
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

  'open-pr':
    ({ job, submit }) =>
    () =>
      submit({ type: 'pr-ended', outcome: job.outcome.id, result: { status: 'opened', url: 'https://example.com/1' } }),

  'clone-for-plan':
    ({ job: { plan }, submit }) =>
    () =>
      submit({ type: 'plan-cloned', branch: `team/${plan.id}`, plan: plan.id, attempt: plan.attempt }),

  close:
    ({ job, submit }) =>
    () =>
      submit({ type: 'team-closed', team: job.team.id, branches: [] }),
};

function verdictOf(dice?: Dice): Verdict {
  return dice?.chance(20) ? 'base-fails' : 'passed';
}

export function changesAt(commit: string, files: number): Changes {
  return { start: 'base', commit, files, added: files, removed: 0, hasRemote: true };
}
