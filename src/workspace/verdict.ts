import { type Clone, withClone } from './clone.ts';
import { usualSetup } from './project-commands.ts';
import { type Failure, runCheck, runSetup, type Terms } from './team-commands.ts';

export type Judgement = { verdict: 'passed' | 'base-fails' } | { failure: Failure };

/** Only in the sandbox: outside it, the user approved the check and nothing more. */
function withUsualSetup(clone: Clone, { confinement }: Terms): Clone {
  const setup = clone.team.setup ?? (confinement === 'sandboxed' ? usualSetup(clone.folders.workspace) : undefined);
  return { ...clone, team: { ...clone.team, setup } };
}

/**
 * Checks a clone that no member has touched. If it fails, and an `excuse` commit is given, finds out whether that one
 * fails too.
 */
export async function judge(clone: Clone, check: string, excuse: string | undefined, terms: Terms): Promise<Judgement> {
  const failure = await runCheck(withUsualSetup(clone, terms), check, terms);
  if (!failure) return { verdict: 'passed' };
  return excuse && !failure.hostToAsk && (await fails(clone, check, excuse, terms))
    ? { verdict: 'base-fails' }
    : { failure };
}

async function fails(clone: Clone, check: string, commit: string, terms: Terms): Promise<boolean> {
  // Every check fails on an empty repository, and that excuses nothing.
  if ((await clone.repository.git(['ls-tree', commit])) === '') return false;
  return withClone(clone, `${clone.id}-base`, { branch: clone.team.base, commit }, async (fresh) => {
    const base = withUsualSetup(fresh, terms);
    const isCheckable = (await runSetup(base, terms)) === undefined;
    return isCheckable && (await runCheck(base, check, terms)) !== undefined;
  });
}
