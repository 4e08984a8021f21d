import { type Clone, remember, withClone } from './clone.ts';
import { type Failure, furnish, runCheck, type Terms } from './team-commands.ts';

export type Judgement = { verdict: 'passed' | 'base-fails' } | { failure: Failure };

/** Runs the check and, if it fails, finds out whether it already did at `before`, the commit without this work. */
export async function judge(clone: Clone, check: string, before: string, terms: Terms): Promise<Judgement> {
  const failure = await runCheck(clone, check, terms);
  if (!failure) return { verdict: 'passed' };
  const subject = JSON.stringify([before, check, clone.team.setup, clone.team.copy]);
  if (clone.record.baseCheck?.subject !== subject) {
    remember(clone, { baseCheck: { subject, fails: await failsAt(clone, check, before, terms) } });
  }
  return clone.record.baseCheck?.fails ? { verdict: 'base-fails' } : { failure };
}

/** The desk at which the base is checked for the work at desk `id`. */
export function baseDeskId(id: string): string {
  return `${id}-base`;
}

async function failsAt(clone: Clone, check: string, commit: string, terms: Terms): Promise<boolean> {
  // Every check fails on an empty repository, and that excuses nothing.
  if ((await clone.repository.git(['ls-tree', commit])) === '') return false;
  return withClone(clone, baseDeskId(clone.id), { branch: clone.team.base, commit }, async (base) => {
    const isCheckable = (await furnish(base, terms)) === undefined;
    return isCheckable && (await runCheck(base, check, terms)) !== undefined;
  });
}
