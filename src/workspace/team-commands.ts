import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { CheckFailure } from '../core/checks/record.ts';
import { accessOf, hostToAsk } from '../core/decisions/access.ts';
import type { Confinement } from '../core/decisions/permissions.ts';
import { DELAYS, MINUTE } from '../core/limits.ts';
import type { Access, StoredFile } from '../core/values.ts';
import type { CommandRequest, CommandResult } from '../sandbox/run.ts';
import { openSandbox } from '../sandbox/sandbox.ts';
import { teamSandboxSpec } from '../sandbox/team-spec.ts';
import { type Clone, sanitizeGitDir } from './clone.ts';
import { bringCopies } from './copy.ts';
import { fillSubmodules } from './submodules.ts';
import { usualSetup } from './usual-setup.ts';

/** The terms on which a team's `setup` and `check` run. */
export interface Terms {
  confinement: Confinement;
  /** What was opened to the task, beyond the team's settings. */
  access: Access;
  signal: AbortSignal;
}

export interface Failure extends CheckFailure {
  command: string;
  /** Set if the sandbox kept it from a host that the user has not decided on. */
  hostToAsk?: string;
}

const NOT_THERE = /Missing script|ERR_PNPM_NO_SCRIPT|No rule to make target '(test|check)'/;
/** The shell would give the status of the program that only shows the output, which always succeeds. */
const ENDS_IN_PAGER = /(?<!\|)\|&?\s*(tail|head|tee|cat)\b/;
const LARGEST_LOG = 64 * 1024 * 1024;

/** Gives a clone what git does not: submodules and copied files. */
export async function completeClone(clone: Clone): Promise<void> {
  await fillSubmodules(clone);
  await bringCopies(clone);
}

/** The team's `setup`, or else the usual one for the clone's files. */
export function setupOf({ team, folders }: Clone): string | undefined {
  return team.setup ?? usualSetup(folders.workspace, team.check);
}

export function runSetup(clone: Clone, setup: string, terms: Terms): Promise<Failure | undefined> {
  return run(clone, setup, DELAYS.setup, terms);
}

/** `isSetUp`: a virtual environment that the setup made is then in use, as it is in its owner's terminal. */
export function runCheck(clone: Clone, check: string, terms: Terms, isSetUp: boolean): Promise<Failure | undefined> {
  return run(clone, check, DELAYS.check, terms, isSetUp ? [join(clone.folders.workspace, '.venv/bin')] : []);
}

async function run(
  clone: Clone,
  command: string,
  timeoutMs: number,
  terms: Terms,
  programs: string[] = [],
): Promise<Failure | undefined> {
  const { team, secrets } = clone;
  const { log, ...result } = await runAndEnd(
    clone,
    { command: ENDS_IN_PAGER.test(command) ? `set -o pipefail; ${command}` : command, timeoutMs },
    terms,
    programs,
  );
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
  const isMissing = exitCode === 126 || exitCode === 127 || NOT_THERE.test(output);
  return {
    command,
    cause: timedOut ? 'timeout' : isMissing ? 'not-found' : 'failed',
    output: secrets.mask(lines.filter(Boolean).join('\n')),
    log,
    hostToAsk: hostToAsk(team, terms.access, result),
  };
}

/** Nothing that the command started is left running afterwards. `log` has a failure's output, if that was cut. */
async function runAndEnd(
  clone: Clone,
  request: Pick<CommandRequest, 'command' | 'timeoutMs'>,
  { confinement, access, signal }: Terms,
  programs: string[],
): Promise<CommandResult & { log?: StoredFile }> {
  const { team, id: job } = clone;
  const spec = teamSandboxSpec(clone, team, { job, confined: confinement === 'sandboxed', ...accessOf(team, access) });
  const PATH = [...programs.filter(existsSync), spec.env.PATH].join(delimiter);
  await using sandbox = await openSandbox({ ...spec, env: { CI: 'true', ...spec.env, PATH } });
  const result = await sandbox.run({ ...request, signal, fresh: true });
  if (result.exitCode === 0 || !result.outputFile || signal.aborted) return result;

  const path = join(clone.paths.artifacts(job), `${randomUUID()}.log`);
  await mkdir(dirname(path), { recursive: true });
  const bytes = await sandbox.copyOut(result.outputFile, path, LARGEST_LOG).catch(() => undefined);
  return { ...result, log: bytes === undefined ? undefined : { name: 'output.txt', path, bytes } };
}
