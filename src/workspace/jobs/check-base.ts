import type { CheckEvent } from '../../core/checks/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { originOf } from '../clone.ts';
import { tipOf, type WorkspaceContext } from '../repository.ts';
import { usualSetup } from '../usual-setup.ts';
import { judgeCommit } from '../verdict.ts';

export async function checkBase(
  context: WorkspaceContext,
  { team, confinement }: JobOf<'check-base'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const about = { team: team.id, attempt: team.baseCheck.attempt };
  if (confinement === 'forbidden' || !(team.check || team.setup)) {
    await submit({
      type: 'base-checked',
      ...about,
      usualSetup: team.project && usualSetup(team.project.path, team.check),
    });
    return;
  }
  const origin = await originOf(context, team);
  const start = { branch: team.base, commit: await tipOf(origin.repository, team.base) };
  const terms = { confinement, access: team.baseCheck.access, signal };
  const event = await judgeCommit(
    origin,
    `${team.id}-base`,
    start,
    terms,
    async (judgement, clone): Promise<CheckEvent> => {
      const { verdict, hostToAsk: host } = judgement;
      if (host) return { type: 'base-needs-host', ...about, host };
      return { type: 'base-checked', ...about, verdict, usualSetup: usualSetup(clone.folders.workspace, team.check) };
    },
  );
  await submit(event);
}

/** Where the check has to ask for something, there is no verdict. **Merge** then runs it, and can ask. */
export async function checkOutcome(
  context: WorkspaceContext,
  { team, outcome, confinement }: JobOf<'check-outcome'>,
  { submit, signal }: JobContext,
): Promise<void> {
  const terms = { confinement, access: team.baseCheck.access, signal };
  const { work } = outcome;
  const judgement =
    work && confinement !== 'forbidden'
      ? await judgeCommit(await originOf(context, team), outcome.id, work, terms)
      : undefined;
  await submit({
    type: 'outcome-checked',
    outcome: outcome.id,
    verdict: judgement?.hostToAsk ? undefined : judgement?.verdict,
  });
}
