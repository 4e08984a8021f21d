import type { EventOf, Receipt } from '../events.ts';
import { publish } from '../posts/publish.ts';
import { revise } from '../posts/revise.ts';
import type { Transaction } from '../transaction.ts';
import { find, IGNORED, OK } from '../transaction.ts';
import type { Team } from './record.ts';
/** Tasks go on from the local base whatever is wrong with its upstream. The user is told once, for as long as that lasts. */
export function noteFetch(tx: Transaction, { team: id, base, problem }: EventOf<'base-fetched'>): Receipt {
  const team = tx.state.teams[id];
  if (!team || team.closing || team.upstream?.kind === problem?.kind) return IGNORED;
  endUpstreamNotice(tx, team);
  if (problem) team.upstream = { kind: problem.kind, post: publish(tx, team, { kind: 'upstream', base, problem }).id };
  return OK;
}

export function endUpstreamNotice(tx: Transaction, team: Team): void {
  const notice = team.upstream && find(tx, 'posts', team.upstream.post);
  if (notice?.view.kind === 'upstream') revise(tx, notice, { ...notice.view, isOver: true });
  team.upstream = undefined;
}
