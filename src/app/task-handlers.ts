import type { AgentDeps } from '../agents/deps.ts';
import { createMemberHandlers, type MemberHandlers } from '../agents/member/handlers.ts';
import { SandboxPool } from '../agents/member/task-sandbox.ts';
import { createReviewHandlers } from '../agents/reviewer/handlers.ts';
import type { Handlers } from '../core/ports.ts';
import { createClones } from '../workspace/clones.ts';
import { createWorkspaceHandlers, type WorkspaceHandlers } from '../workspace/handlers.ts';
import type { AppDeps } from './deps.ts';

/** The handlers that a bot and a worker share. Only the way to the engine, in `own`, differs. */
export function createTaskHandlers(
  { settings, paths, env, provider, secrets, botSecrets, describeError, logger, clock }: AppDeps,
  own: Pick<AgentDeps, 'sandboxed' | 'logs' | 'record' | 'board'>,
): { agents: AgentDeps; handlers: WorkspaceHandlers & MemberHandlers & Handlers<'review'> } {
  const context = { paths, env, provider, secrets, botSecrets, describeError, logger, clock, ...own };
  const agents: AgentDeps = {
    ...context,
    clones: createClones(context),
    model: settings.TEAMLEAD_MODEL,
    leadModel: settings.TEAMLEAD_LEAD_MODEL,
    inherit: settings.TEAMLEAD_INHERIT,
  };
  const sandboxes = new SandboxPool(agents);
  const handlers = {
    ...createWorkspaceHandlers(agents, (task) => sandboxes.end(task)),
    ...createMemberHandlers(agents, sandboxes),
    ...createReviewHandlers(agents),
  };
  return { agents, handlers };
}
