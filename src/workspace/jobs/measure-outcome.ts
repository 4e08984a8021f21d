import type { JobContext, JobOf } from '../../core/ports.ts';
import { measure } from '../changes.ts';
import { originOf } from '../clone.ts';
import { findFlags } from '../flags/find-flags.ts';
import type { WorkspaceContext } from '../repository.ts';
import { tipOf } from '../repository.ts';
export async function measureOutcome(
  context: WorkspaceContext,
  { team, outcome }: JobOf<'measure-outcome'>,
  { submit }: JobContext,
): Promise<void> {
  const { id, work } = outcome;
  if (!work) return;
  const origin = await originOf(context, team);
  const changes = await measure(origin, work.commit, await tipOf(origin.repository, work.base));
  if (changes.files === 0) {
    await submit({ type: 'outcome-measured', outcome: id });
    return;
  }
  const commands = [team.check, team.setup].filter((command) => command !== undefined);
  // This one comes from running the check, which a comparison cannot repeat.
  const fromCheck = outcome.flags.filter(({ kind }) => kind === 'needs-own-tests');
  const flags = [...fromCheck, ...(await findFlags(origin.repository.git, changes, commands))];
  await submit({ type: 'outcome-measured', outcome: id, rest: { changes, flags } });
}
