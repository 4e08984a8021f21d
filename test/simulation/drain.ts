import { choicesOf } from '../../src/core/decisions/record.ts';
import type { UserEvent } from '../../src/core/events.ts';
import { isWaiting } from '../../src/core/outcomes/record.ts';
import { TABLES } from '../../src/core/state.ts';
import type { Job } from '../../src/core/subjects.ts';
import { OWNER } from './actors/user.ts';
import { ensure } from './invariants/invariant.ts';
import { ensureMemoryMatchesStore } from './invariants/storage.ts';
import { activeWorkers, isPost, makeRoom, passTime } from './steps.ts';
import type { World } from './world.ts';

const MOST_ROUNDS = 400;
const rested = new WeakSet<World>();

/** The faults end, handlers behave, and the user takes the first button of every card. Everything must then finish. */
export async function drain(world: World): Promise<void> {
  world.story.push('all goes well from here');
  world.bot.crash = undefined;
  for (const worker of world.workers.filter(({ lingers }) => lingers)) {
    worker.lingers = false;
    if (worker.isStale) worker.call.return();
  }
  await makeRoom(world);

  for (let round = 0; await cooperate(world); round++) {
    ensure(round < MOST_ROUNDS, 'nothing is stuck', () => `it never ends: ${leftovers(world)}`);
    await world.settle();
  }
  ensure(leftovers(world).length === 0, 'nothing is stuck', () => leftovers(world));
  await ensureMemoryMatchesStore(world);
  world.audit((invariant) => invariant.atRest?.());
  world.audit((invariant) => invariant.drained?.());
  await world.settle();
}

/** False when there is nothing left that anyone could do. */
async function cooperate(world: World): Promise<boolean> {
  const workers = activeWorkers(world);
  const able = workers.filter((worker) => !isPost(worker) && !isWaitingMember(worker.call.context.current()));
  // Posts go last, so that each card is sent about once.
  const movers = able.length > 0 ? able : workers.filter(isPost);
  for (const worker of movers) worker.move();
  if (movers.length > 0) return true;

  if (isFirstRest(world)) world.audit((invariant) => invariant.atRest?.());
  const event = helpfulEvent(world);
  const wait = world.bot.clock.untilNextTimer();
  if (event) await world.tell(event);
  else if (Number.isFinite(wait)) passTime(world, wait);
  return !!event || Number.isFinite(wait);
}

/** Trying every button is slow, so it is done when the most still waits, and again at the end. */
function isFirstRest(world: World): boolean {
  return !rested.has(world) && !!rested.add(world);
}

function helpfulEvent({ discord, state }: World): UserEvent | undefined {
  const [schedule] = Object.values(state.schedules);
  if (schedule) return { type: 'forget', by: OWNER, team: schedule.team, item: schedule.id };
  // A card whose edit is still backing off looks open, and is not.
  const card = discord.cards('decision').find(({ post }) => post in state.decisions);
  if (card) {
    const [choice = 'cancel'] = choicesOf(state.decisions[card.post]?.topic ?? card.view.topic);
    return { type: 'decide', by: OWNER, decision: card.post, choice, option: 0 };
  }
  const failing = Object.values(state.tasks).find((task) => task.state.kind === 'failing');
  if (failing && !state.teams[failing.team]?.closing) return { type: 'retry', by: OWNER, task: failing.id };
  const paused = Object.values(state.teams).find((team) => team.paused === 'user' && !team.closing);
  return paused && { type: 'resume', by: OWNER, team: paused.id };
}

function isWaitingMember(job: Job): boolean {
  return job.kind === 'run' && job.task.state.kind !== 'working';
}

/** At rest, memory holds only the bot, its open teams, their boards, and the results that wait for a tap, with their cards. */
function leftovers({ state }: World): string[] {
  const isAtRest = (table: string, id: string): boolean => {
    if (table === 'machines') return true;
    if (table === 'bot') return !state.bot.main.apiBackoff;
    const outcome = table === 'outcomes' && state.outcomes[id];
    if (outcome) return outcome.summarised && isWaiting(outcome) && outcome.team in state.teams;
    if (table === 'posts' && (id in state.outcomes || state.posts[id]?.view.kind === 'summary')) return true;
    const team = state.teams[id];
    return !!team && !team.closing && !team.paused && !team.batch;
  };
  return TABLES.flatMap((table) =>
    Object.entries(state[table]).flatMap(([id, row]) => (isAtRest(table, id) ? [] : `${table} ${JSON.stringify(row)}`)),
  );
}
