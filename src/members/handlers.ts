import type { Crew } from '../claude/crew.ts';
import { runCommand } from '../sandbox/run-command.ts';
import type { JobContext, JobOf, MemberHandlers } from '../team/jobs.ts';
import { DELAYS } from '../team/limits.ts';
import { memberWorkplace } from './workplace.ts';

export function createMemberHandlers(crew: Crew): MemberHandlers {
  return {
    // The Agent SDK is kept off the way to connecting.
    run: async (job, context) => (await import('./run.ts')).runMember(crew, job, context),
    poll: (job, context) => poll(crew, job, context),
  };
}

/** One round of a `wait`, under the member's own limits and with no model. */
async function poll(
  crew: Crew,
  { team, task, watch }: JobOf<'poll'>,
  { submit, signal }: JobContext<JobOf<'poll'>>,
): Promise<void> {
  const { limits, env } = memberWorkplace(crew, team, task);
  const { command, sandboxed } = watch;
  const anyHost = team.permissions === 'bypass';
  const { exitCode, output, blockedHosts } = await runCommand({
    command,
    sandboxed,
    limits,
    env,
    anyHost,
    signal,
    timeoutMs: DELAYS.poll,
  });
  if (signal.aborted) return;
  const result = { succeeded: exitCode === 0, output: crew.secrets.mask(output), blockedHost: blockedHosts[0] };
  await submit({ type: 'polled', task: task.id, attempt: task.attempt, ...result });
}
