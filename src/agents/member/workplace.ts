import type { Task } from '../../core/records/task.ts';
import type { Team } from '../../core/records/team.ts';
import { allowedHosts } from '../../core/rules/permissions.ts';
import { type SandboxSpec, sandboxSpecOf } from '../../sandbox/spec.ts';
import { transcriptFolder } from '../claude/transcript.ts';
import type { AgentDeps } from '../deps.ts';

/** The limits that bind a member, and any command that is run on its behalf. */
export function memberSandboxSpec(deps: AgentDeps, team: Team, task: Task): SandboxSpec {
  const spec = sandboxSpecOf(deps, team, task.id, allowedHosts(team, task));
  // So that a command can search the long output of an earlier one.
  spec.limits.readable.push(transcriptFolder(deps.provider, spec.folders.workspace));
  if (task.planFirst) spec.limits.readOnly.push(spec.folders.workspace);
  return spec;
}
