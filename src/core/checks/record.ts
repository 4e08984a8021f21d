import { z } from 'zod';
import { access, storedFile, user } from '../values.ts';

export const checkFailure = z.object({
  /** All but `failed` mean that the check could not even be run to its end. */
  cause: z.enum(['failed', 'not-found', 'timeout', 'setup']),
  /** Masked. Of a long one, only the start and the end. */
  output: z.string(),
  /** The whole output, if `output` is not. */
  log: storedFile.optional(),
});
export type CheckFailure = z.infer<typeof checkFailure>;

/** What one check said of one commit, in a clone that no member had touched. With no `failure`, it passed. */
export const verdict = z.object({
  commit: z.string(),
  check: z.string().optional(),
  setup: z.string().optional(),
  failure: checkFailure.optional(),
});
export type Verdict = z.infer<typeof verdict>;

export const checkStatus = z.enum(['passed', 'failed', 'unchecked']);
export type CheckStatus = z.infer<typeof checkStatus>;

/** A team's setup and check, tried on its base whenever they are set. */
export const baseCheck = z.object({
  stage: z.enum(['running', 'asking', 'idle']),
  attempt: z.number(),
  askedBy: user.optional(),
  /** The hosts that the user decided on for this try. */
  access,
  /** What the project's lock files call for. It runs where no `setup` is set. */
  usualSetup: z.string().optional(),
  verdict: verdict.optional(),
});

/** What the job on a team's base has to say. The event is dropped unless `attempt` is the current one. */
export type CheckEvent = { team: string; attempt: number } & (
  | { type: 'base-checked'; usualSetup?: string; verdict?: Verdict }
  | { type: 'base-needs-host'; host: string }
);

/** The verdict, if it is about this commit and these commands. Otherwise there is none. */
export function verdictOn(
  commit: string,
  { check, setup }: Pick<Verdict, 'check' | 'setup'>,
  given: Verdict | undefined,
): Verdict | undefined {
  return given?.commit === commit && given.check === check && given.setup === setup ? given : undefined;
}

export function checkStatusOf(given: Verdict | undefined): CheckStatus {
  if (!given) return 'unchecked';
  return given.failure ? 'failed' : 'passed';
}
