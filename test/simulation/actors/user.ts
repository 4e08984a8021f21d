import { type Choice, carriesText, choicesOf } from '../../../src/core/decisions/record.ts';
import type { Event, UserEvent } from '../../../src/core/events.ts';
import { mergeOffered } from '../../../src/core/outcomes/record.ts';
import type { Project, SettingsChange, Team } from '../../../src/core/teams/record.ts';
import type { Destination, StoredFile, User } from '../../../src/core/values.ts';
import type { Dice } from '../dice.ts';
import type { World } from '../world.ts';
import { anyMachine } from './machines.ts';

export const OWNER: User = { id: '1', name: 'Owner' };
const COLLEAGUE: User = { id: '2', name: 'Colleague' };
export const DESTINATION: Destination = { guildId: '10', channelId: '11', language: 'en' };
export const PROJECT: Project = { name: 'shop', path: '/projects/shop', branch: 'main' };
export const USER_BRANCHES = ['main', 'develop'];
const NAMES = ['ada', 'ben', 'cleo'] as const;
const FILE: StoredFile = { name: 'shot.png', path: '/uploads/shot.png', bytes: 1 };

export function createTeam(dice: Dice): UserEvent {
  return {
    type: 'create',
    by: OWNER,
    destination: DESTINATION,
    name: dice.pick(['red', 'blue']),
    members: NAMES.slice(0, 1 + dice.below(3)).join() + (dice.chance(35) ? ',rex: reviewer' : ''),
    project: dice.chance(65) ? PROJECT : undefined,
    settings: { check: dice.chance(75) ? 'make check' : undefined },
  };
}

export function giveWork(world: World, dice: Dice): UserEvent {
  const team = dice.pick(Object.values(world.state.teams));
  if (!team) return createTeam(dice);
  const order = { by: whoever(dice), ...wordsOf(world, dice) };
  const assign = (): UserEvent => ({
    type: 'assign',
    ...order,
    team: team.id,
    member: dice.chance(30) ? dice.pick(team.members)?.name : undefined,
    after: team.taskCount > 0 && dice.chance(45) ? [1 + dice.below(team.taskCount)] : [],
    planFirst: dice.chance(10),
    machine: anyMachine(world, dice),
  });
  return dice.oneOf<UserEvent>(
    [15, assign],
    [
      2,
      () => ({
        type: 'schedule',
        by: order.by,
        text: world.unique('routine'),
        team: team.id,
        when: dice.pick(['*/10 * * * *', 'hourly']),
      }),
    ],
    [4, () => ({ type: 'plan', ...order, team: team.id })],
    [
      1,
      () => ({ type: 'one-off', ...order, destination: DESTINATION, project: dice.chance(50) ? PROJECT : undefined }),
    ],
  );
}

/** Any command or message, about any team or task that there has ever been. */
export function interfere(world: World, dice: Dice): Event {
  const team = dice.pick(Object.values(world.state.teams));
  if (!team) return createTeam(dice);
  const by = whoever(dice);
  const onTeam = { by, team: team.id };
  const onTask = { by, task: dice.pick(world.store.all('tasks'))?.id ?? `${team.id}-9` };
  const source = { channelId: DESTINATION.channelId, messageId: world.unique('') };
  const words = wordsOf(world, dice);
  return dice.oneOf<Event>(
    [14, () => ({ type: 'message', ...onTask, ...words, source })],
    [4, () => ({ type: 'say', ...onTeam, ...words, member: dice.pick(NAMES) })],
    [5, () => ({ type: 'say', ...onTeam, ...words, source })],
    [6, () => ({ type: 'cancel', ...onTask })],
    [4, () => ({ type: 'retry', ...onTask })],
    [team.paused ? 40 : 4, () => ({ type: team.paused || dice.chance(10) ? 'resume' : 'pause', ...onTeam })],
    [
      4,
      () => ({
        type: dice.pick(['add', 'remove']),
        ...onTeam,
        member: dice.pick(NAMES),
        machine: anyMachine(world, dice),
      }),
    ],
    [6, () => ({ type: 'configure', ...onTeam, settings: settingsFor(team, dice) })],
    [
      2,
      () => ({
        type: 'forget',
        ...onTeam,
        item: dice.pick([...team.approvals, ...team.notes, ...Object.values(world.state.schedules)])?.id ?? 'a0',
      }),
    ],
    [3, () => ({ type: 'delete', ...onTeam, force: dice.chance(25) })],
    [2, () => createTeam(dice)],
    [1, () => ({ type: 'script-posted', team: team.id, ...words })],
    [1, () => ({ type: 'guild-joined', destination: DESTINATION })],
  );
}

/** Mostly a card that still waits, but also one that was settled long ago, and now and then a button it never had. */
export function tapDecision(world: World, dice: Dice): UserEvent | undefined {
  const cards = world.discord.cards('decision');
  const card = dice.pick(dice.chance(85) ? cards.filter(({ view }) => !view.resolution) : cards);
  if (!card) return undefined;
  const choices: Choice[] = dice.chance(95) ? choicesOf(card.view.topic) : ['approve', 'always', 'deny', 'reply'];
  const choice = (dice.chance(45) ? choices[0] : dice.pick(choices)) ?? 'cancel';
  const input = carriesText(choice) ? wordsOf(world, dice) : { option: dice.below(3) };
  return { type: 'decide', by: whoever(dice), decision: card.post, choice, ...input };
}

export function tapOutcome(world: World, dice: Dice): UserEvent | undefined {
  const card = dice.pick(world.discord.cards('outcome'));
  const offered = card && mergeOffered(card.view.outcome);
  const type =
    (dice.chance(25) && 'open-pr') ||
    (dice.chance(70) && offered) ||
    dice.pick(['merge', 'details', 'open-pr', 'discard', 'restore', 'review-again', 'undo', 'undo'] as const);
  return card && { type, by: whoever(dice), outcome: card.post };
}

function settingsFor(team: Team, dice: Dice): SettingsChange {
  return dice.pick<SettingsChange>([
    { check: dice.pick(['', 'make check', 'npm test']) },
    { permissions: dice.pick(['strict', 'guarded', 'bypass']) },
    { budgetUsd: dice.pick([1, 100]) },
    { base: USER_BRANCHES.find((branch) => branch !== team.base) },
    { language: 'zh' },
    { reviewer: dice.pick(['', ...NAMES]) },
    { setup: dice.pick(['', 'make setup', 'make setup']) },
    { model: dice.pick(['', 'opus']) },
    { ports: dice.pick([[], [5432]]) },
  ]);
}

function wordsOf(world: World, dice: Dice): { text: string; files: StoredFile[] } {
  return { text: world.unique('words'), files: dice.chance(10) ? [FILE] : [] };
}

function whoever(dice: Dice): User {
  return dice.chance(80) ? OWNER : COLLEAGUE;
}
