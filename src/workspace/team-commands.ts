import { allowedHosts, type Confinement } from '../core/decisions/permissions.ts';
import { DELAYS, MINUTE } from '../core/limits.ts';
import { runCommand } from '../sandbox/run-command.ts';
import { sandboxSpecOf } from '../sandbox/spec.ts';
import { type Clone, remember, sanitizeGitDir } from './clone.ts';
import { bringCopies } from './copy.ts';
import { fillSubmodules } from './submodules.ts';

/** The terms on which a team's `setup` and `check` run. */
export interface Terms {
  confinement: Confinement;
  /** Approved for this task, beyond the team's. */
  hosts: string[];
  signal: AbortSignal;
}

export interface Failure {
  command: string;
  /** Masked, and ending in the reason. */
  output: string;
  /** The first host that the sandbox kept it from. */
  blockedHost?: string;
}

/** Gives a clone what git does not: submodules, copied files and, once, the team's `setup`. */
export async function runSetup(clone: Clone, terms: Terms): Promise<Failure | undefined> {
  const { setup } = clone.team;
  await fillSubmodules(clone);
  await bringCopies(clone);
  if (!setup || clone.record.setup === setup || terms.confinement === 'forbidden') return undefined;
  const failure = await run(clone, setup, DELAYS.setup, terms);
  if (!failure) remember(clone, { setup });
  return failure;
}

/** Runs `check` in a furnished clone. A `setup` that fails on the way is its failure too. */
export async function runCheck(clone: Clone, check: string, terms: Terms): Promise<Failure | undefined> {
  return (await runSetup(clone, terms)) ?? run(clone, check, DELAYS.check, terms);
}

async function run(clone: Clone, command: string, timeoutMs: number, terms: Terms): Promise<Failure | undefined> {
  const { team, secrets } = clone;
  const { limits, env } = sandboxSpecOf(clone, team, clone.id, allowedHosts(team, terms));
  const { exitCode, timedOut, output, blockedHosts } = await runCommand({
    command,
    limits,
    env: { ...env, CI: 'true' },
    sandboxed: terms.confinement === 'sandboxed',
    anyHost: team.permissions === 'bypass',
    timeoutMs,
    signal: terms.signal,
  });
  // The command ran a member's code.
  sanitizeGitDir(clone);
  terms.signal.throwIfAborted();
  if (exitCode === 0) return undefined;
  const lines = [
    output,
    blockedHosts.length > 0 && `The sandbox did not let it reach ${blockedHosts.join(', ')}.`,
    timedOut ? `Stopped at the time limit of ${timeoutMs / MINUTE} minutes.` : `Exit code ${exitCode ?? 'unknown'}.`,
  ];
  return { command, output: secrets.mask(lines.filter(Boolean).join('\n')), blockedHost: blockedHosts[0] };
}
