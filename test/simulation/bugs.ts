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
    right: 'store.commit(changes)',
    wrong: 'store.commit(changes).catch(() => {})',
  },
  {
    name: 'Finished records stay in memory',
    file: 'src/engine/commit.ts',
    right: 'row && !isLive(table, row)',
    wrong: 'row && !isLive(table, row) && table !== "outcomes"',
  },
  {
    name: 'A job does not wait for its queue',
    file: 'src/engine/runner.ts',
    right: 'queues.get(queue) ?? Promise.resolve()',
    wrong: 'Promise.resolve()',
  },
  {
    name: 'A grant is not used up',
    file: 'src/core/decisions/permissions.ts',
    right: 'take(task.grants.actions, action)',
    wrong: 'take([...task.grants.actions], action)',
  },
  {
    name: 'A cut-off action is not reported',
    file: 'src/core/tasks/transitions.ts',
    right: 'reportCutOff(tx, task, action);',
    wrong: '',
  },
  {
    name: 'An approved command starts again after a failure',
    file: 'src/core/runs/executions.ts',
    right: 'task.state.isStarted = true;',
    wrong: '',
  },
  {
    name: 'Consent to one check covers the next',
    file: 'src/core/tasks/transitions.ts',
    right: "requeue(tx, task, 'check');",
    wrong: "requeue(tx, task, 'check', state.consent);",
  },
  {
    name: "A stale run's events are taken",
    file: 'src/core/tasks/rules.ts',
    right: 'task?.attempt !== event.attempt',
    wrong: '!task',
  },
  {
    name: 'A message that Discord repeats is taken again',
    file: 'src/core/posts/rules.ts',
    right: 'BigInt(messageId) >',
    wrong: 'BigInt(messageId) >=',
  },
  {
    name: 'A message sent during the check is overlooked',
    file: 'src/core/tasks/workspace.ts',
    right: 'isAsked || hasMoreToDo(task)',
    wrong: 'isAsked || task.git.pull.length > 0',
  },
  {
    name: 'A send is not marked first',
    file: 'src/core/posts/rules.ts',
    right: 'post.sendingSince ??= tx.now;',
    wrong: '',
  },
  {
    name: 'A milestone notifies',
    file: 'src/core/posts/publish.ts',
    right: '{ task, inThread: true }',
    wrong: '{ task, inThread: true, notify: "decision" }',
  },
  {
    name: 'Plain Merge takes work that fails its check',
    file: 'src/core/outcomes/rules.ts',
    right: "offered === 'merge-anyway' && event.type === 'merge'",
    wrong: 'false',
  },
  {
    name: 'An answered member carries on without a slot',
    file: 'src/core/tasks/transitions.ts',
    right: ' && hasSlot',
    wrong: '',
  },
  {
    name: "A plan's work is merged without a tap",
    file: 'src/core/outcomes/announce.ts',
    right: '!outcome.work || team.project',
    wrong: '!outcome.work',
  },
  {
    name: 'The back-off after a crash sets no timer',
    file: 'src/core/tasks/jobs.ts',
    right: "[timer(task.id, state.notBefore, { type: 'tick' })]",
    wrong: '[]',
  },
  {
    name: 'A refusal holds on to a revoked draft',
    file: 'src/core/decisions/rules.ts',
    right: 'current(view.resolution)',
    wrong: 'view.resolution',
  },
];
