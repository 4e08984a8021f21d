import type { MergeObstacle } from '../../core/merges/record.ts';
import type { Verdict } from '../../core/values.ts';
import { counted, listOf, type Phrases, taskNumbers } from '../phrasing.ts';

export const outcomes = {
  taskDone: (number: number) => `#${number} done`,
  planDone: 'Plan done',
  wrapUp: (count: number) => `All done: ${counted(count, 'task')}`,
  cancelled: (numbers: number[]) => `${taskNumbers(numbers)} cancelled`,
  verdicts: {
    passed: 'check passed',
    unchecked: 'not checked',
    'base-fails': 'The check fails, but it fails on the base too',
  } satisfies Record<Verdict, string>,
  filesChanged: (count: number) => `${counted(count, 'file')} changed`,
  noChanges: 'no changes',
  binary: 'binary',
  moreFiles: (count: number) => `and ${counted(count, 'more file')}`,
  mergeable: (numbers: number[], base: string) => `Merge takes ${taskNumbers(numbers)} into ${base}`,
  merging: (base: string, by: string) => `Merging into ${base} for ${by}…`,
  merged: (base: string, by: string) => `Merged into ${base} by ${by}`,
  returned: {
    conflict: 'Not merged: it conflicts with newer work. It went back for a fix, and a new result will follow.',
    check:
      'Not merged: the check fails together with newer work. It went back for a fix, and a new result will follow.',
  },
  notMerged: 'Not merged',
  obstacles: {
    uncommitted: ({ files }) =>
      `You have uncommitted changes in ${listOf(files)}. Commit or stash them, then tap Merge again.`,
    busy: ({ operation }) => `A ${operation} is in progress in the project. Finish or abort it, then tap Merge again.`,
    'check-denied': () => 'The check was denied what it asked for. Tap Merge again, and approve it.',
    error: ({ detail }) => `Put this right, then tap Merge again: ${detail}`,
  } as Phrases<MergeObstacle, 'kind'>,
  pullRequest: {
    opening: 'Opening a pull request…',
    opened: 'Pull request:',
    compare: 'Pushed. Open the pull request here:',
    pushed: (branch: string) => `Pushed ${branch}. Open the pull request on your git host.`,
    failed: (detail: string) => `No pull request was opened: ${detail}`,
  },
};
