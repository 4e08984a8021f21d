import type { Event } from '../../src/core/events.ts';
import { HOUR, MINUTE, SECOND } from '../../src/core/limits.ts';
import { machineNews } from './actors/machines.ts';
import { giveWork, interfere, tapDecision, tapOutcome } from './actors/user.ts';
import { MISHAP, type Worker } from './actors/worker.ts';
import type { Crash } from './bot.ts';
import type { Dice } from './dice.ts';
import { ensureMemoryMatchesStore } from './invariants/storage.ts';
import type { World } from './world.ts';

/** One thing happens. The weights favour what there is to do, so that short histories reach deep states. */
export async function takeStep(world: World, dice: Dice): Promise<void> {
  const { teams, tasks, plans, decisions } = world.state;
  const workers = activeWorkers(world).filter((worker) => !isPost(worker));
  const hasWork = Object.keys(tasks).length + Object.keys(plans).length > 0;
  const hasOutcome = world.store.all('outcomes').some(({ summarised }) => summarised);
  const isClosing = Object.values(teams).some(({ closing }) => closing);
  if (world.store.isFull && dice.chance(40)) await makeRoom(world);

  await dice.oneOf<unknown>(
    [workers.length > 0 ? 120 : 0, () => dice.pick(workers)?.move(dice)],
    [hasWork ? 7 : 40, () => tellOnceOrTwice(world, dice, giveWork(world, dice))],
    [22, () => tellOnceOrTwice(world, dice, interfere(world, dice))],
    [Object.keys(decisions).length > 0 ? 35 : 2, () => lookAndTap(world, dice, 'decision')],
    [hasOutcome ? 18 : 0, () => lookAndTap(world, dice, 'outcome')],
    [4, () => dice.pick(activeWorkers(world).filter(isPost))?.move(dice)],
    [isClosing ? 50 : 7, () => passTime(world, dice.pick([SECOND, 20 * SECOND, MINUTE, 11 * MINUTE, HOUR, 8 * HOUR]))],
    [world.runtime.machineName ? 20 : 0, () => world.tell(machineNews(world, dice))],
    [18, () => injectFault(world, dice)],
  );
  await world.settle();
}

export function activeWorkers(world: World): Worker[] {
  return world.workers.filter((worker) => !worker.isStale && !worker.isBusy && !worker.call.hasReturned);
}

export function isPost({ call }: Worker): boolean {
  return call.job.kind === 'post';
}

export function passTime(world: World, ms: number): void {
  world.story.push(`${ms / SECOND} s pass`);
  world.bot.clock.advance(ms);
}

export async function makeRoom(world: World): Promise<void> {
  world.store.isFull = false;
  passTime(world, SECOND);
  await world.settle();
}

/** Discord delivers a message twice, and a thumb taps twice. */
async function tellOnceOrTwice(world: World, dice: Dice, event: Event | undefined): Promise<void> {
  if (!event) return;
  await world.tell(event);
  const canRepeat = 'source' in event || 'decision' in event || 'outcome' in event;
  if (canRepeat && dice.chance(20)) await world.tell(event);
}

async function lookAndTap(world: World, dice: Dice, kind: 'decision' | 'outcome'): Promise<void> {
  // Otherwise the user taps on what the cards last showed.
  if (dice.chance(80)) {
    for (const worker of activeWorkers(world)) {
      const { job } = worker.call;
      if (job.kind === 'post' && job.post.view.kind === kind) worker.move();
    }
    await world.settle();
  }
  await tellOnceOrTwice(world, dice, (kind === 'decision' ? tapDecision : tapOutcome)(world, dice));
}

function injectFault(world: World, dice: Dice): unknown {
  const worker = dice.pick(activeWorkers(world).filter((candidate) => dice.chance(20) || !isPost(candidate)));
  const note = (fault: string, inject: () => unknown) => (): unknown => {
    world.story.push(fault);
    return inject();
  };
  return dice.oneOf(
    [world.store.isFull ? 0 : 4, note('a crash is coming', () => (world.bot.crash = crashOf(dice)))],
    [2, note('the bot is killed', () => restart(world, dice))],
    [1, note('the bot is stopped', () => stopAndRestart(world, dice))],
    [world.bot.crash ? 0 : 2, note('the disk fills', () => (world.store.isFull = true))],
    [3, note(`${worker?.call.job.id} throws`, () => worker?.call.throw(MISHAP))],
    [2, note(`${worker?.call.job.id} will be slow to stop`, () => worker?.linger())],
    [5, note('a stale job speaks', () => speakLate(world, dice))],
    [1, note('a card is deleted', () => deleteCard(world, dice))],
  );
}

function crashOf(dice: Dice): Crash {
  return { afterCommits: dice.below(3), isStored: dice.chance(50) };
}

async function restart(world: World, dice: Dice): Promise<void> {
  await ensureMemoryMatchesStore(world);
  const { sandbox, maxRunning } = world.runtime;
  if (dice.chance(25)) {
    const change = dice.pick([
      { sandbox: !sandbox },
      { maxRunning: 1 + (maxRunning % 3) },
      { loosestMode: 'strict' },
    ] as const);
    world.runtime = { ...world.runtime, ...change };
  }
  world.tally.crashes++;
  await world.boot(dice.chance(20) ? crashOf(dice) : undefined);
}

async function stopAndRestart(world: World, dice: Dice): Promise<void> {
  const { bot } = world;
  bot.crash = undefined;
  const stopping = bot.engine.stop();
  for (const call of bot.calls) call.return();
  await stopping;
  await restart(world, dice);
}

/** A post's handler is silent once it has been told to stop. Any other may have an event on its way. */
function speakLate(world: World, dice: Dice): void {
  const stale = world.workers.filter((worker) => worker.isStale && !isPost(worker));
  const worker = stale.find(({ lingers }) => lingers) ?? dice.pick(stale.slice(-4));
  if (!worker) return;
  worker.lingers = false;
  worker.move(dice);
}

async function deleteCard(world: World, dice: Dice): Promise<void> {
  const post = dice.pick(Object.values(world.state.posts).filter(({ active, message }) => active && message));
  const [message] = world.discord.messagesOf(post?.id ?? '');
  // Discord does not repeat the news of a deletion, so it must come when the bot can store it.
  if (!post || !message || message.id !== post.message?.id || world.store.isFull || world.bot.crash) return;
  message.isDeleted = true;
  await world.tell({ type: 'post-lost', post: post.id });
}
