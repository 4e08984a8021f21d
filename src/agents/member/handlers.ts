import { DELAYS } from '../../core/limits.ts';
import type { Handlers, JobContext, JobOf } from '../../core/ports.ts';
import { runCommand } from '../../sandbox/run-command.ts';
import type { AgentDeps } from '../deps.ts';
import { memberSandboxSpec } from './workplace.ts';

export type MemberHandlers = Handlers<'run' | 'poll'>;

export function createMemberHandlers(deps: AgentDeps): MemberHandlers {
  return {
    // The Agent SDK is kept off the way to connecting.
    run: async (job, context) => (await import('./run.ts')).runMember(deps, job, context),
    poll: (job, context) => poll(deps, job, context),
  };
}

/** One round of a `wait`, under the member's own limits and with no model. */
async function poll(
  deps: AgentDeps,
  { team, task, poll }: JobOf<'poll'>,
  { submit, signal }: JobContext<JobOf<'poll'>>,
): Promise<void> {
  const { limits, env } = memberSandboxSpec(deps, team, task);
  const { command, sandboxed } = poll;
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
  const result = { succeeded: exitCode === 0, output: deps.secrets.mask(output), blockedHost: blockedHosts[0] };
  await submit({ type: 'polled', task: task.id, attempt: task.attempt, ...result });
}
