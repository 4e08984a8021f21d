// Runs the built bot on a clock that the rig can move forward. Arguments: the build's folder, the clock's offset.
// With a name as well, it runs a worker.
import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const WARM_AFTER_MS = 3000;
const [dist, initialOffset, workerName] = process.argv.slice(2);
const timers = new Set();
let offsetMs = Number(initialOffset);

const clock = {
  now: () => Date.now() + offsetMs,
  after(ms, callback) {
    const timer = { dueAt: clock.now() + ms, callback };
    timers.add(timer);
    arm(timer);
    report();
    return () => cancel(timer);
  },
};

function arm(timer) {
  clearTimeout(timer.handle);
  timer.handle = setTimeout(fireOrRearm, Math.min(Math.max(timer.dueAt - clock.now(), 0), LONGEST_TIMEOUT_MS), timer);
}

function cancel(timer) {
  clearTimeout(timer.handle);
  timers.delete(timer);
  report();
}

function report() {
  // Sending fails only if the rig is gone, and then the bot is stopped below.
  process.send({ dueTimes: [...timers].map(({ dueAt }) => dueAt) }, () => {});
}

function fireOrRearm(timer) {
  if (!timers.has(timer)) return; // An earlier timer's callback cancelled it.
  if (timer.dueAt > clock.now()) return arm(timer);
  cancel(timer);
  timer.callback();
}

process.on('message', (message) => {
  offsetMs = message.offsetMs;
  for (const timer of [...timers].sort((a, b) => a.dueAt - b.dueAt)) fireOrRearm(timer);
  process.send(message);
});
// The bot must not outlive a rig that crashed, nor be kept alive by its line to one.
process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'));
process.channel.unref();
// Node would save its compiled code on exit, but most bots here are killed.
setTimeout(flushCompileCache, WARM_AFTER_MS).unref();

// The bot loads this just after it is ready, which on a busy machine makes a test's first command miss its deadline.
await import('@anthropic-ai/claude-agent-sdk/core');
const { start, startWorker } = await import(pathToFileURL(join(dist, 'src/cli/start.js')).href);
await (workerName ? startWorker(workerName, clock) : start(clock));
