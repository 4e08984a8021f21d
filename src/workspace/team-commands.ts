import { accessOf, hostToAsk } from '../core/decisions/access.ts';
import type { Confinement } from '../core/decisions/permissions.ts';
import { DELAYS, MINUTE } from '../core/limits.ts';
import type { Access } from '../core/values.ts';
import type { CommandResult } from '../sandbox/run.ts';
import { openSandbox } from '../sandbox/sandbox.ts';
import { teamSandboxSpec } from '../sandbox/team-spec.ts';
import { type Clone, remember, sanitizeGitDir } from './clone.ts';
import { bringCopies } from './copy.ts';
import { fillSubmodules } from './submodules.ts';

/** The terms on which a team's `setup` and `check` run. */
export interface Terms {
  confinement: Confinement;
  /** What was opened to the task, beyond the team's settings. */
  access: Access;
  signal: AbortSignal;
}

export interface Failure {
  command: string;
  /** Masked, and ending in the reason. */
  output: string;
  /** Set if the sandbox kept it from a host that the user has not decided on. */
  hostToAsk?: string;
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

/** Runs `check` in a clone, after `setup`. A `setup` that fails on the way is its failure too. */
export async function runCheck(clone: Clone, check: string, terms: Terms): Promise<Failure | undefined> {
  return (await runSetup(clone, terms)) ?? run(clone, check, DELAYS.check, terms);
}

async function run(clone: Clone, command: string, timeoutMs: number, terms: Terms): Promise<Failure | undefined> {
  const { team, secrets } = clone;
  const result = await runAndEnd(clone, command, timeoutMs, terms);
  // The command ran a member's code.
  sanitizeGitDir(clone);
  terms.signal.throwIfAborted();
  const { exitCode, timedOut, output, blockedHosts } = result;
  if (exitCode === 0) return undefined;

  const lines = [
    output,
    blockedHosts.length > 0 && `The sandbox did not let it reach ${blockedHosts.join(', ')}.`,
    timedOut ? `Stopped at the time limit of ${timeoutMs / MINUTE} minutes.` : `Exit code ${exitCode ?? 'unknown'}.`,
  ];
  return {
    command,
    output: secrets.mask(lines.filter(Boolean).join('\n')),
    hostToAsk: hostToAsk(team, terms.access, result),
  };
}

/** Nothing that the command started is left running afterwards. */
async function runAndEnd(
  clone: Clone,
  command: string,
  timeoutMs: number,
  { confinement, access, signal }: Terms,
): Promise<CommandResult> {
  const { team, id: job } = clone;
  const spec = teamSandboxSpec(clone, team, { job, confined: confinement === 'sandboxed', ...accessOf(team, access) });
  await using sandbox = await openSandbox({ ...spec, env: { CI: 'true', ...spec.env } });
  return await sandbox.run({ command, timeoutMs, signal, fresh: true });
}
