import { once } from 'node:events';
import { DELAYS } from '../../core/limits.ts';
import type { Handlers } from '../../core/ports.ts';
import type { AgentDeps } from '../deps.ts';
import { perform } from './perform.ts';
import type { SandboxPool } from './task-sandbox.ts';

export type MemberHandlers = Handlers<'run' | 'poll' | 'execute' | 'keep-sandbox'>;

export function createMemberHandlers(deps: AgentDeps, sandboxes: SandboxPool): MemberHandlers {
  return {
    async run(job, context) {
      await using lease = sandboxes.use(job);
      // Loaded late, so that connecting does not wait for the Agent SDK.
      const { runMember } = await import('./run.ts');
      await runMember(deps, lease.sandbox, context);
    },

    async poll(job, { submit, signal }) {
      await using lease = sandboxes.use(job);
      const { task, poll } = job;
      const command = {
        kind: 'command',
        command: poll.command,
        sandboxed: poll.sandboxed,
        polled: true,
        timeoutMs: DELAYS.poll,
      } as const;
      const { exitCode, output, blockedHosts } = await lease.sandbox.run(command, job, signal);
      if (signal.aborted) return;
      const result = { succeeded: exitCode === 0, output: deps.secrets.mask(output), blockedHosts };
      await submit({ type: 'polled', task: task.id, attempt: task.attempt, ...result });
    },

    async execute(job, { submit, signal }) {
      await using lease = sandboxes.use(job);
      const about = { task: job.task.id, execution: job.execution };
      if ((await submit({ type: 'execution-starting', ...about })).kind !== 'allowed') return;
      const output = deps.secrets.mask(await perform(deps, lease.sandbox, job, signal));
      // An action that was stopped has not ended: it is reported as cut off.
      if (signal.aborted) return;
      await lease.sandbox.recordJobs();
      await submit({ type: 'execution-ended', ...about, output });
    },

    async 'keep-sandbox'(job, { signal }) {
      await using _lease = sandboxes.use(job);
      if (!signal.aborted) await once(signal, 'abort');
    },
  };
}
