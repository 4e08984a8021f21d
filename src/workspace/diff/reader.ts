import { refuse } from '../../core/errors.ts';
import type { Outcome } from '../../core/outcomes/record.ts';
import type { Diff, DiffScope } from '../../core/ports.ts';
import { repositoryAt, type WorkspaceContext } from '../repository.ts';
import { listInOrder } from './files.ts';
import { readContent } from './hunks.ts';
import { patchOf } from './patch.ts';
import { earlierTree } from './since.ts';

/** Only names are read here. No file's content is, until it is asked for. */
export async function openDiff(context: WorkspaceContext, outcome: Outcome, scope: DiffScope): Promise<Diff> {
  const { work = refuse({ code: 'stale-button' }), team, flags } = outcome;
  const { mask } = context.secrets;
  const repository = repositoryAt(context, work.project ?? context.paths.ownRepository(team));
  const { git } = repository;
  const previous = scope === 'latest' && work.previous;
  const start = previous ? await earlierTree({ repository, team: { id: team } }, previous, work.start) : work.start;
  const files = await listInOrder(git, { start, commit: work.commit }, flags, mask);
  return {
    files,
    read: (index) => readContent(git, files[index] ?? refuse({ code: 'stale-button' }), mask),
    patch: () => patchOf(git, work, mask),
  };
}
