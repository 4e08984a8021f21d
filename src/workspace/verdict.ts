import { type Clone, checkOut, remember, withClone } from './clone.ts';
import { type Failure, runCheck, runSetup, type Terms } from './team-commands.ts';
import { usualSetup } from './usual-setup.ts';

export type Judgement = { verdict: 'passed' | 'base-fails' } | { failure: Failure };

/** Checks a member's work. If that fails, finds out whether it already did at `before`, the commit without the work. */
export async function judgeWork(clone: Clone, check: string, before: string, terms: Terms): Promise<Judgement> {
  const failure = await runCheck(clone, check, terms);
  if (!failure) return { verdict: 'passed' };
  // A fresh clone may lack what the member installed, and the member's may hold what it built. Only both can excuse it.
  const isExcused = await memoised(clone, [before, check], async () => {
    if (!(await failsAfresh(clone, check, before, terms))) return false;
    await checkOut(clone, before);
    await clone.git(['clean', '--quiet', '--force', '-d']);
    return (await runCheck(clone, check, terms)) !== undefined;
  });
  return isExcused ? { verdict: 'base-fails' } : { failure };
}

/** Checks what a merge would land, in a clone that no member has set up. With no `excuse` commit, a failure stands. */
export async function judgeCandidate(
  clone: Clone,
  check: string,
  excuse: string | undefined,
  terms: Terms,
): Promise<Judgement> {
  const failure = await runCheck(withUsualSetup(clone, terms), check, terms);
  if (!failure) return { verdict: 'passed' };
  return excuse && (await failsAfresh(clone, check, excuse, terms)) ? { verdict: 'base-fails' } : { failure };
}

/** The desk at which the base is checked for the work at desk `id`. */
export function baseJobId(id: string): string {
  return `${id}-base`;
}

async function memoised(clone: Clone, about: string[], findOut: () => Promise<boolean>): Promise<boolean> {
  const subject = JSON.stringify([...about, clone.team.setup, clone.team.copy]);
  if (clone.record.baseCheck?.subject === subject) return clone.record.baseCheck.fails;
  const fails = await findOut();
  remember(clone, { baseCheck: { subject, fails } });
  return fails;
}

async function failsAfresh(clone: Clone, check: string, commit: string, terms: Terms): Promise<boolean> {
  // Every check fails on an empty repository, and that excuses nothing.
  if ((await clone.repository.git(['ls-tree', commit])) === '') return false;
  return withClone(clone, baseJobId(clone.id), { branch: clone.team.base, commit }, async (fresh) => {
    const base = withUsualSetup(fresh, terms);
    const isCheckable = (await runSetup(base, terms)) === undefined;
    return isCheckable && (await runCheck(base, check, terms)) !== undefined;
  });
}

/** Only in the sandbox: outside it, the user approved the check and nothing more. */
function withUsualSetup(clone: Clone, { confinement }: Terms): Clone {
  const setup = clone.team.setup ?? (confinement === 'sandboxed' ? usualSetup(clone.folders.workspace) : undefined);
  return { ...clone, team: { ...clone.team, setup } };
}
