// How long a task waits on the bot, beside how long it waits on Claude Code alone.
import { setTimeout as delay } from 'node:timers/promises';
import type { ModelRequest } from '../../rig/model/index.ts';
import { bash, type Step, write } from '../../rig/model/steps.ts';
import { assertCallsWorked, type Contender, REFERENCE_TASK, stamped } from '../contender.ts';
import { overFloor, type Row, type Target, timesFloor } from '../figure.ts';
import { MEMBERS } from '../product.ts';
import { againstFloor, medians, settle } from '../sampling.ts';

const CALLS = 15;
const RESPONSE_MS = 1000;

export async function timeToFirstRequest(contender: Contender) {
  const first = stamped(write('note.txt', 'Begun\n'));
  const { givenAt, finished } = await contender.begin([first.step]);
  await finished;
  return (await first.askedAt) - givenAt;
}

export const assign: Row = async (runs) => {
  const { value, floor } = await againstFloor(2 * runs + 1, timeToFirstRequest);
  const [cold, warm] = [
    { value: value.slice(0, 1), floor: floor.slice(0, 1) },
    { value: value.slice(1), floor: floor.slice(1) },
  ];
  const measure = '`assign` to first model request, clone and sandbox included';
  return [
    { measure, unit: 'ms', ...medians(warm, Number), target: timesFloor(1.3) },
    { measure: '· The first since the bot started', unit: 'ms', ...medians(cold, Number) },
  ];
};

/** From the user's act to the next request of a member that was waiting for it. */
function reaction(measure: string, wait: (contender: Contender) => Step, act: 'listening' | 'asking'): Row {
  return async (runs) => {
    const samples = await againstFloor(2 * runs, async (contender) => {
      const next = stamped(write('note.txt', 'Heard\n'));
      const work = await contender.begin([wait(contender), next.step]);
      const answer = await work[act]();
      await settle();
      const answeredAt = performance.now();
      answer();
      await work.finished;
      assertCallsWorked(contender);
      return (await next.askedAt) - answeredAt;
    });
    return [{ measure, unit: 'ms', ...medians(samples, Number), target: overFloor(20) }];
  };
}

export const message = reaction("Message to a live member's next step", ({ turnToUser }) => turnToUser, 'listening');

export const tap = reaction(
  "Tap to a live member's next step",
  ({ world }) => bash(`touch ${world.paths.root}/approved`, { dangerouslyDisableSandbox: true }),
  'asking',
);

/** No model answers at once. What either side does meanwhile costs the user nothing. */
const THINKING_MS = 50;

/** From a response that makes one call, to the member's next request. */
function roundTrip(measure: string, call: (index: number) => Step, target: Target): Row {
  return async (runs) => {
    const samples = await againstFloor(2 * runs, async (contender) => {
      const gaps: number[] = [];
      let answeredAt: number | undefined;
      const calls = Array.from({ length: CALLS }, (_, index) => async () => {
        if (answeredAt) gaps.push(performance.now() - answeredAt);
        await delay(THINKING_MS);
        answeredAt = performance.now();
        return call(index);
      });
      await (await contender.begin(calls)).finished;
      assertCallsWorked(contender);
      return gaps;
    });
    return [{ measure, unit: 'ms', ...medians(samples, (gaps) => gaps), target }];
  };
}

export const shell = roundTrip('One command', (index) => bash(`echo step ${index}`), timesFloor(1));

export const fileWrite = roundTrip('One file write', (index) => write(`file-${index}.txt`, 'Text\n'), overFloor(2));

export const parallel: Row = async (runs) => {
  const samples = await againstFloor(Math.ceil(runs / 2), async (contender) => {
    const { model } = contender.world;
    model.latencyMs = RESPONSE_MS;
    const startedAt = Date.now();
    await Promise.all(MEMBERS.map(async () => (await contender.begin(REFERENCE_TASK)).finished));
    const results = Date.now() - startedAt;
    const lastAt = (requests: ModelRequest[]) => (Math.max(...requests.map(({ at }) => at)) - startedAt) / 1000;
    const work = lastAt(model.requests.filter(({ tools }) => tools.length)) + RESPONSE_MS / 1000;
    return { results: results / 1000, work, summary: lastAt(model.requests) };
  });
  const measure = '8 tasks at once, 1 s per model response, to the last result';
  return [
    { measure, unit: 's', ...medians(samples, ({ results }) => results), target: timesFloor(1.1) },
    { measure: "· To the last member's last response", unit: 's', ...medians(samples, ({ work }) => work) },
    { measure: "· To the lead's last request", unit: 's', value: medians(samples, ({ summary }) => summary).value },
  ];
};
