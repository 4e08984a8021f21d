import { named } from '../parse-input.ts';
import { isStuck, taskId } from '../tasks/queries.ts';
import { isFinished } from '../tasks/record.ts';
import type { Team } from '../teams/record.ts';
import type { Transaction } from '../transaction.ts';
import type { Proposal } from './record.ts';
/** Whether confirming it would do what it says. */
export function stillApplies({ state }: Transaction, team: Team, proposal: Proposal): boolean {
  const task = 'task' in proposal ? state.tasks[taskId(team.id, proposal.task)] : undefined;
  switch (proposal.do) {
    case 'assign':
      return !!proposal.text.trim() && (!proposal.member || !!named(team.members, proposal.member));
    case 'plan':
      return !!proposal.text.trim();
    case 'say':
      return (
        !!proposal.text.trim() &&
        Number.isInteger(proposal.task) &&
        proposal.task > 0 &&
        proposal.task <= team.taskCount
      );
    case 'cancel':
      return !!task && !isFinished(task);
    case 'retry':
      return (
        (!!task && isStuck(task)) ||
        team.recent.some((ended) => ended.number === proposal.task && ended.state === 'cancelled')
      );
    case 'pause':
      return team.paused !== 'user';
    case 'resume':
      return team.paused === 'user';
  }
}
