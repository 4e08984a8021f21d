import type { Verdict } from '../core/checks/record.ts';
import { type Clone, type Origin, sharedRefs, withClone } from './clone.ts';
import { completeClone, runCheck, runSetup, setupOf, type Terms } from './team-commands.ts';

/** With `hostToAsk`, the verdict is not final: the user has to decide on that host first. */
export interface Judgement {
  verdict: Verdict;
  hostToAsk?: string | undefined;
  /** The setup has run to its end. */
  isSetUp: boolean;
}

/** Runs the team's setup and check on the record's commit, in a clone that no member has touched. */
export async function judge(clone: Clone, terms: Terms): Promise<Judgement> {
  const { check, setup: ownSetup } = clone.team;
  const about = { commit: clone.record.commit, check, setup: ownSetup };
  await completeClone(clone);
  const setup = setupOf(clone);
  const unready = setup ? await runSetup(clone, setup, terms) : undefined;
  const isSetUp = !unready;
  // The usual setup is only the bot's guess, and the check may do without it.
  const isStopped = unready && ownSetup;
  const failure = isStopped ? unready : check ? await runCheck(clone, check, terms, isSetUp) : undefined;
  if (!failure) return { verdict: about, isSetUp };

  const preface = unready && `The setup \`${setup}\` failed:\n${unready.output}`;
  const output = isStopped ? preface : [preface, failure.output].filter(Boolean).join('\n\nThe check then said:\n');
  return {
    verdict: {
      ...about,
      failure: { cause: isStopped ? 'setup' : failure.cause, output: output ?? '', log: failure.log },
    },
    hostToAsk: unready?.hostToAsk ?? failure.hostToAsk,
    isSetUp,
  };
}

/** Judges a commit of the repository in a clone made for that alone. `next` can use the clone before it goes. */
export async function judgeCommit<T = Judgement>(
  origin: Origin,
  id: string,
  start: { branch: string; commit: string },
  terms: Terms,
  next: (judgement: Judgement, clone: Clone) => Promise<T> = async (judgement) => judgement as T,
): Promise<T> {
  const refs = await sharedRefs(origin);
  return withClone(origin, id, { ...start, refs }, async (clone) => next(await judge(clone, terms), clone));
}
