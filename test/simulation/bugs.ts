/** A mistake that someone could make: `right`, which occurs once in `file`, is replaced with `wrong`. */
export interface Bug {
  name: string;
  file: string;
  right: string;
  wrong: string;
}

export const BUGS: Bug[] = [
  {
    name: 'A failed write is acknowledged',
    file: 'src/engine/commit.ts',
    right: 'store.commit(changes).catch(refuseAsNotStored)',
    wrong: 'store.commit(changes).catch(() => {})',
  },
  {
    name: 'Finished records stay in memory',
    file: 'src/engine/commit.ts',
    right: 'row && !isLive(table, row)',
    wrong: 'row && !isLive(table, row) && table !== "outcomes"',
  },
  {
    name: 'A job does not wait for its lane',
    file: 'src/engine/runner.ts',
    right: 'lanes.get(lane) ?? Promise.resolve()',
    wrong: 'Promise.resolve()',
  },
  {
    name: 'A grant is not used up',
    file: 'src/team/rules/permissions.ts',
    right: 'take(task.grants, action)',
    wrong: 'take([...task.grants], action)',
  },
  {
    name: 'A cut-off action is not reported',
    file: 'src/team/rules/moves.ts',
    right: 'reportCutOff(turn, task, action);',
    wrong: '',
  },
  {
    name: 'Consent to one check covers the next',
    file: 'src/team/rules/moves.ts',
    right: 'task.checkConsent = undefined;',
    wrong: ';',
  },
  {
    name: "A stale run's events are taken",
    file: 'src/team/rules/task-table.ts',
    right: 'task?.attempt !== event.attempt',
    wrong: '!task',
  },
  {
    name: 'A message that Discord repeats is taken again',
    file: 'src/team/rules/dispatch.ts',
    right: 'BigInt(messageId) >',
    wrong: 'BigInt(messageId) >=',
  },
  {
    name: 'A message sent during the check is overlooked',
    file: 'src/team/rules/checks.ts',
    right: 'if (hasMoreToDo(task))',
    wrong: 'if (task.pull.length > 0)',
  },
  {
    name: 'A send is not marked first',
    file: 'src/team/filter/posts.ts',
    right: 'post.sendingSince ??= turn.now;',
    wrong: '',
  },
  {
    name: 'A milestone notifies',
    file: 'src/team/filter/posts.ts',
    right: '{ task, inThread: true }',
    wrong: '{ task, inThread: true, notify: "decision" }',
  },
  {
    name: 'Work that fails its check counts as passed',
    file: 'src/team/rules/predecessors.ts',
    right: "=== 'base-fails' ? 'stopped'",
    wrong: "=== 'base-fails' ? 'passed'",
  },
  {
    name: 'An answered member carries on without a slot',
    file: 'src/team/rules/moves.ts',
    right: ' || !hasSlot',
    wrong: '',
  },
  {
    name: "A plan's work is merged without a tap",
    file: 'src/team/rules/outcomes.ts',
    right: 'outcome.work && !team.project',
    wrong: 'outcome.work',
  },
  {
    name: 'The back-off after a crash sets no timer',
    file: 'src/team/owed.ts',
    right: "[timer(id, notBefore, { type: 'tick' })]",
    wrong: '[]',
  },
  {
    name: 'A refusal holds on to a revoked draft',
    file: 'src/team/rules/choices.ts',
    right: 'current(view.resolution)',
    wrong: 'view.resolution',
  },
];
