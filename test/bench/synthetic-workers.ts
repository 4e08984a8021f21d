// Many workers in one process. Each has the real link and its own connections, and members that only talk.
// Arguments: the version, how many workers, their slots, and the milliseconds between a member's steps.
// The members start to work when standard input ends.
import { randomUUID } from 'node:crypto';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { pino } from 'pino';
import type { JobContext } from '../../src/core/ports.ts';
import { systemClock } from '../../src/system/clock.ts';
import { Worker } from '../../src/workers/worker/worker.ts';

const [version = '', ...numbers] = process.argv.slice(2);
const [count, slots, stepMs] = numbers.map(Number);
const allAssigned = readAll(process.stdin);

/** A step is what one response of the model causes: a charge, a step on the card, and two lines in the log. */
async function runJob({ logs }: Worker, { current, submit, signal }: JobContext) {
  const job = current();
  if (job.kind !== 'prepare' && job.kind !== 'run') throw new Error(`A synthetic worker has no ${job.kind} job.`);
  const { team, task } = job;
  const signed = { task: task.id, attempt: task.attempt };
  if (job.kind === 'prepare') {
    await submit({ type: 'prepared', ...signed, branch: `team/${team.name}/${task.number}`, conflicts: [] });
    return;
  }
  await allAssigned;
  await delay(Math.random() * stepMs, undefined, { signal });
  for (let step = 1; ; step++) {
    for (const text of [`Bash: step ${step}`, 'result: done']) logs.write(team.name, job.run.member, text);
    await Promise.all([
      submit({ type: 'spent', team: team.id, task: task.id, usd: 0.0001 }),
      submit({ type: 'stepped', ...signed, step: `Bash: step ${step}` }),
      delay(stepMs, undefined, { signal }),
    ]);
  }
}

for (let index = 0; index < count; index++) {
  const worker = new Worker({
    url: process.env.TEAMLEAD_QUEUE_URL ?? '',
    self: { name: `worker-${index}`, version, folder: randomUUID(), boot: randomUUID() },
    slots,
    parcels: '',
    mask: (text) => text,
    describeError: String,
    clock: systemClock,
    logger: pino({ enabled: false }),
  });
  await worker.open((context) => runJob(worker, context));
}
