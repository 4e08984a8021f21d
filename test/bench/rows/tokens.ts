// What the reference task costs the user, in bytes to the model and in attention. Counts repeat, so each runs once.
import type { ModelRequest } from '../../rig/model/index.ts';
import { assertCallsWorked, type Contender, REFERENCE_TASK } from '../contender.ts';
import { atLeast, atMost, type Row } from '../figure.ts';
import { startProduct } from '../product.ts';
import { againstFloor, medians, settle, using } from '../sampling.ts';

const KB = 1000;
const sizeOf = (parts: unknown[]) => Buffer.byteLength(parts.map((part) => JSON.stringify(part)).join());
const isServedByBot = ({ name }: { name: string }) => name.startsWith('mcp__');

/** The parts of a request that the task's own conversation sends. */
const PARTS: Record<string, (body: ModelRequest['body']) => unknown[]> = {
  "Claude Code's tools": ({ tools = [] }) => tools.filter((tool) => !isServedByBot(tool)),
  "The bot's tools": ({ tools = [] }) => tools.filter(isServedByBot),
  'System prompt': ({ system }) => [system],
  "Claude Code's notes on the machine": ({ messages }) => messages.filter(({ role }) => role === 'system'),
  'Brief, calls and results': ({ messages }) => messages.filter(({ role }) => role !== 'system'),
};

async function requestsOfReferenceTask(contender: Contender) {
  await (await contender.begin(REFERENCE_TASK)).finished;
  assertCallsWorked(contender);
  return contender.world.model.requests;
}

export const bytes: Row = async () => {
  const runs = await againstFloor(1, requestsOfReferenceTask);
  const total = (measure: string, size: (request: ModelRequest) => number) => ({
    measure,
    unit: 'KB',
    ...medians(runs, (requests) => requests.reduce((sum, request) => sum + size(request), 0) / KB),
  });
  const isSummary = ({ tools }: ModelRequest) => tools.length === 0;
  return [
    { ...total('Bytes to the model for the reference task', (request) => request.bytes), target: atMost(230) },
    ...Object.entries(PARTS).map(([name, part]) =>
      total(`· ${name}`, (request) => (isSummary(request) ? 0 : sizeOf(part(request.body)))),
    ),
    total("· The lead's summary", (request) => (isSummary(request) ? request.bytes : 0)),
  ];
};

export const prefix: Row = async () => {
  const shares = await againstFloor(1, async (contender) => {
    const works = [await contender.begin([]), await contender.begin([])];
    await Promise.all(works.map(({ finished }) => finished));
    const [first = '', second = ''] = contender.world.model.requests.filter(({ tools }) => tools.length).map(asCached);
    return (100 * second.split('').findIndex((character, index) => character !== first[index])) / second.length;
  });
  const measure = "Share of a second member's first request that repeats the first's prefix";
  return [{ measure, unit: '%', ...medians(shares, Number), target: atLeast(85) }];
};

/** In the order in which the API's prompt cache reads a request. */
function asCached({ body: { tools, system, messages } }: ModelRequest) {
  return JSON.stringify([tools, system, messages]);
}

export const notifications: Row = () =>
  using(startProduct(), async (product) => {
    await requestsOfReferenceTask(product);
    await settle();
    const value = product.world.discord.notifications().length;
    return [{ measure: 'Notifications for the reference task', unit: '', value, target: atMost(1) }];
  });
