import type { Crew } from '../claude/crew.ts';
import { transcriptFolder } from '../claude/transcript.ts';
import { type Workplace, workplaceOf } from '../sandbox/workplace.ts';
import type { Task } from '../team/records/task.ts';
import type { Team } from '../team/records/team.ts';
import { allowedHosts } from '../team/rules/permissions.ts';

/** The limits that bind a member, and any command that is run on its behalf. */
export function memberWorkplace(crew: Crew, team: Team, task: Task): Workplace {
  const workplace = workplaceOf(crew, team, task.id, allowedHosts(team, task));
  // So that a command can search the long output of an earlier one.
  workplace.limits.readable.push(transcriptFolder(crew.provider, workplace.desk.workspace));
  if (task.planFirst) workplace.limits.readOnly.push(workplace.desk.workspace);
  return workplace;
}
