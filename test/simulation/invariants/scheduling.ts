import { isOpposed } from '../../../src/core/reviews/record.ts';
import type { Job } from '../../../src/core/subjects.ts';
import { taskId } from '../../../src/core/tasks/queries.ts';
import type { Task } from '../../../src/core/tasks/record.ts';
import { isFinished } from '../../../src/core/tasks/record.ts';
import type { World } from '../world.ts';
import { ensure, type Invariant } from './invariant.ts';

/** What may run when: after its predecessors, in a slot, on a free member, unpaused. And nothing is done unchecked. */
export function scheduling(world: World): Invariant {
  const { store } = world;
  const checkedSinceWork = new Set<string>();

  function inspect(before: Task | undefined, after: Task, isByUser: boolean): void {
    if (after.state.kind === 'working') checkedSinceWork.delete(after.id);
    if (after.state.kind === 'done') ensure(checkedSinceWork.has(after.id), 'done means checked', () => after);
    if (after.state.kind === 'done' && after.result && isOpposed(after.result)) {
      ensure(!!after.result.isAccepted, 'failing work is done only if the user says so', () => after);
    }
    if (before?.hasRun) return;

    after.after.forEach(({ task, status }, index) => {
      if (status === 'waived') {
        ensure(
          isByUser || before?.after[index]?.status === 'waived' || !!store.peek('tasks', task)?.result?.isAccepted,
          'only the user waives a predecessor',
          () => after,
        );
      } else if (after.hasRun) {
        const predecessor = store.peek('tasks', task);
        const hasPassed = predecessor?.state.kind === 'done' && !predecessor.result?.verdict?.failure;
        ensure(hasPassed, 'a dependant starts only after its predecessors passed', () => ({ after, predecessor }));
      }
    });
  }

  return {
    submitting(_job, event) {
      if (event.type === 'checked') checkedSinceWork.add(event.task);
    },
    committed(edits, cause) {
      for (const { table, before, after } of edits) {
        if (table === 'tasks' && after) inspect(before, after, !!cause);
        if (table !== 'schedules' || !after || !before?.lastRun || before.lastRun === after.lastRun) continue;
        const last = store.peek('tasks', taskId(after.team, before.lastRun));
        ensure(last && isFinished(last), 'scheduled runs never overlap', () => last);
      }
    },
    jobStarted(job) {
      const inQueue = world.workers.filter(({ call }) => call.job.queue === job.queue && !call.hasReturned);
      ensure(!job.queue || inQueue.length === 1, 'jobs in one queue never overlap', () =>
        inQueue.map(({ call }) => call.job.id),
      );
    },
    settled() {
      const jobs = [...world.bot.calls].flatMap(({ context }) => (context.signal.aborted ? [] : context.current()));
      const onTasks = jobs.filter(worksOnTask);
      const inSlots = onTasks.filter(({ kind, task }) => kind !== 'poll' && !('held' in task.state));
      for (const [name, running] of Map.groupBy(inSlots, ({ machine }) => machine)) {
        const slots = name ? (world.state.machines[name]?.slots ?? 0) : world.runtime.maxRunning;
        ensure(running.length <= slots, 'no more run than there are slots', () => running);
      }
      const astray = onTasks.filter(({ machine = '', task }) => (task.tiedTo ?? machine) !== machine);
      ensure(astray.length === 0, 'a task that is tied to a machine runs on no other', () => astray);
      const unheard = jobs.filter(({ machine }) => machine && world.state.machines[machine]?.status !== 'up');
      ensure(unheard.length === 0, 'a worker that is not heard runs nothing', () => unheard);
      const racing = onTasks.filter(
        ({ kind, task }) => (kind === 'prepare' || kind === 'check') && task.sandbox.jobs.length > 0,
      );
      ensure(racing.length === 0, "no background job runs beside the bot's git", () => racing);
      const members = onTasks.flatMap(({ task }) => (task.member ? `${task.team} ${task.member}` : []));
      ensure(new Set(members).size === members.length, 'a member runs one task at a time', () => members);
      const others = jobs.filter(
        (job) => job.kind === 'plan' || job.kind === 'review' || job.kind === 'execute' || job.kind === 'keep-sandbox',
      );
      const paused = [...onTasks, ...others].filter(({ team }) => team.paused);
      ensure(paused.length === 0, 'a paused team runs nothing', () => paused);
    },
  };
}

function worksOnTask(job: Job): job is Job & { kind: 'prepare' | 'run' | 'poll' | 'check' } {
  return job.kind === 'prepare' || job.kind === 'run' || job.kind === 'poll' || job.kind === 'check';
}
