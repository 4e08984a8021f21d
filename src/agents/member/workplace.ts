import { allowedHosts } from '../../core/decisions/permissions.ts';
import type { Task } from '../../core/tasks/record.ts';
import type { Team } from '../../core/teams/record.ts';
import { type SandboxSpec, sandboxSpecOf } from '../../sandbox/spec.ts';
import { transcriptFolder } from '../claude/transcript.ts';
import type { AgentDeps } from '../deps.ts';

/** The limits that bind a member, and any command that is run on its behalf. */
export function memberSandboxSpec(deps: AgentDeps, team: Team, task: Task): SandboxSpec {
  const spec = sandboxSpecOf(deps, team, task.id, allowedHosts(team, task.grants));
  // So that a command can search the long output of an earlier one.
  spec.limits.readable.push(transcriptFolder(deps.provider, spec.folders.workspace));
  if (task.planFirst) spec.limits.readOnly.push(spec.folders.workspace);
  return spec;
}
