import type { CheckFailure, CheckStatus } from '../../core/checks/record.ts';
import type { MergeObstacle } from '../../core/merges/record.ts';
import type { Flag } from '../../core/outcomes/flags.ts';
import type { Leftover } from '../../core/tasks/result.ts';
import { counted, listOf, type Phrases, taskNumbers } from '../phrasing.ts';

export const outcomes = {
  taskDone: (number: number) => `#${number} done`,
  planDone: 'Plan done',
  wrapUp: (count: number) => `All done: ${counted(count, 'task')}`,
  partWrapUp: (count: number, all: number) => `${count} of ${all} tasks done`,
  stuck: (numbers: number[]) => `${taskNumbers(numbers)} had stopped, and needed you.`,
  cancelled: (numbers: number[]) => `${taskNumbers(numbers)} cancelled`,
  taskFails: (number: number) => `#${number} fails its check`,
  taskDisputed: (number: number, by: string) => `${by} still disputes #${number}`,
  planDisputed: (by: string) => `${by} disputes the plan's result`,
  acceptedBy: (by: string, notes: number) =>
    `accepted by ${by}${notes > 0 ? `, with ${counted(notes, 'note')} in Details` : ''}`,
  ownWork: (by: string) => `not reviewed, since ${by} wrote it`,
  reviewFailed: 'Not reviewed:',
  reviewing: (by: string) => `${by} is reviewing it…`,
  overruled: (numbers: number[], by: string) => `You took ${taskNumbers(numbers)} over ${by}'s objection:`,
  holdsDiscarded: (numbers: number[]) =>
    `Builds on ${taskNumbers(numbers)}, which you discarded. Merge takes that too.`,
  uncommitted: 'Includes your uncommitted changes. As you left them, they are commit',
  uncommittedUndone: 'Your uncommitted changes went with it. To get them back:',
  undoneAlready: 'It had been taken out already, so nothing was reverted.',
  planFails: 'The plan fails its check',
  checks: { passed: 'check passed', unchecked: 'not checked', failed: 'check fails' } satisfies Record<
    CheckStatus,
    string
  >,
  causes: {
    'not-found': 'The command was not found, so nothing was tested.',
    timeout: 'It was stopped at the time limit.',
    setup: 'The setup failed before it.',
  } satisfies Record<Exclude<CheckFailure['cause'], 'failed'>, string>,
  ranOn: (machine: string) => `It ran on ${machine}.`,
  baseFails: 'It fails on the base too, perhaps for another reason.',
  basePasses: 'It passes on the base.',
  checkChanged: 'not checked: the check has changed, and Merge runs it',
  flags: {
    'drops-uncommitted': 'Drops or rewrites lines that you had not committed, in',
    'needs-own-tests': 'Passes only with its own version of',
    'tests-deleted': 'Deletes tests in',
    'tests-skipped': 'Skips tests in',
    'tests-weakened': 'Weakens tests in',
    'check-changed': 'Changes what the check runs, in',
    dependencies: 'Adds dependencies:',
    'runs-on-machine': 'Changes what runs by itself on your machine or in CI:',
  } satisfies Record<Flag['kind'], string>,
  leftovers: {
    secret: 'Not committed, since it holds a secret:',
    large: 'Not committed, since it is very large:',
    filter: 'Not committed, since your git filter could not take it:',
    artifact: 'Not committed, since it is an artifact:',
    ignored: 'Not committed, since git ignores it:',
    submodule: 'Not committed, since it is in a submodule:',
    stash: 'Not in this work, but kept:',
    commit: 'Not in this work, but kept:',
  } satisfies Record<Leftover['kind'], string>,
  endedJobs: 'Ended while still running:',
  unsigned: (reason: string) => `Not signed as your commits are: ${reason}`,
  withdrawn: {
    replaced: 'The task went back to work, so this result is replaced.',
    cancelled: 'The task was cancelled. Its work stays on its branch.',
    accepted: 'You took it as it was.',
    discarded: 'Discarded. The work stays on its branch.',
    'in-base': 'Already merged, with other work or by hand.',
    'team-deleted': 'The team was deleted. The work stays on its branch.',
  },
  filesChanged: (count: number) => `${counted(count, 'file')} changed`,
  noChanges: 'no changes',
  mergeable: (numbers: number[], base: string) => `Merge takes ${taskNumbers(numbers)} into ${base}`,
  mergeableAnyway: (numbers: number[], base: string) =>
    `Merge anyway takes ${taskNumbers(numbers)} into ${base}, as it is`,
  merging: (base: string, by: string) => `Merging into ${base} for ${by}…`,
  merged: (base: string, by: string) => `Merged into ${base} by ${by}`,
  returned: {
    conflict: 'Not merged: it conflicts with newer work. It went back for a fix, and a new result will follow.',
    check:
      'Not merged: the check fails together with newer work. It went back for a fix, and a new result will follow.',
  },
  needsMergeAnyway: 'That work did not pass, so nothing was merged. Its card now offers Merge anyway.',
  notMerged: 'Not merged',
  refusalOver: 'A merge was refused. That has been dealt with.',
  notUndone: 'Not undone',
  undoing: (by: string) => `Checking a revert for ${by}…`,
  undone: (numbers: number[], by: string) => `${taskNumbers(numbers)} reverted by ${by}`,
  obstacles: (button: string): Phrases<MergeObstacle, 'kind'> => ({
    uncommitted: ({ files }) =>
      `You have uncommitted changes in ${listOf(files)}. Commit or stash them, then tap ${button} again.`,
    busy: ({ operation }) =>
      `A ${operation} is in progress in the project. Finish or abort it, then tap ${button} again.`,
    'check-denied': () => `The check was denied what it asked for. Tap ${button} again, and approve it.`,
    conflict: ({ files }) => `Later work has changed ${listOf(files)} too. Reply to have the member take it out.`,
    check: () => 'The check fails without this work. Reply to have the member take it out.',
    error: ({ detail }) => `Put this right, then tap ${button} again: ${detail}`,
  }),
  pullRequest: {
    opening: 'Opening a pull request…',
    opened: 'Pull request:',
    compare: 'Pushed. Open the pull request here:',
    pushed: (branch: string) => `Pushed ${branch}. Open the pull request on your git host.`,
    failed: (detail: string) => `No pull request was opened: ${detail}`,
  },
};
