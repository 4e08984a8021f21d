import { openDecision, openDecisions, withdrawDecisions } from '../decisions/lifecycle.ts';
import { addStandingApproval, confinementOf, type Permission, permissionFor } from '../decisions/permissions.ts';
import type { Decision, Tap, Topic } from '../decisions/record.ts';
import { mayBeMendedBySettings } from '../decisions/sharing.ts';
import type { Receipt } from '../events.ts';
import { teamFor } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { moveTo } from '../tasks/transitions.ts';
import type { Team } from '../teams/record.ts';
import { IGNORED, log, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { User } from '../values.ts';
import type { CheckFailure } from './record.ts';
import { type CheckEvent, type Verdict, verdictOn } from './record.ts';

export const CHECK_RULES: Rules<CheckEvent> = {
  'base-checked': ifCurrent((tx, team, { usualSetup, verdict }) => {
    Object.assign(team.baseCheck, { stage: 'idle', usualSetup, verdict });
    if (verdict?.failure) askAboutBase(tx, team, verdict.failure, team.baseCheck.askedBy ?? team.creator);
  }),
  'base-needs-host': ifCurrent((tx, team, { host }) => {
    advance(team, 'asking');
    openDecision(tx, team, permissionFor({ kind: 'host', host }, 'base'), team.baseCheck.askedBy ?? team.creator);
  }),
};

/** A task whose setup fails on the bare base waits for the team's one decision about that. */
export function holdForBase(tx: Transaction, task: Task, failure: CheckFailure): void {
  log(tx, task, `blocked (setup): ${failure.output}`);
  const decision = askAboutBase(tx, teamFor(teamOf(tx, task), task), failure, task.askedBy);
  Object.assign(decision.topic, { holdsTasks: true });
  moveTo(tx, task, { kind: 'blocked', decision: decision.id });
}

function askAboutBase(tx: Transaction, team: Team, failure: CheckFailure, user: User): Decision {
  const isAlike = (topic: Topic): boolean => topic.kind === 'base-check' && topic.failure.cause === failure.cause;
  const open = openDecisions(tx.state, team.id).find(({ topic }) => isAlike(topic));
  const { base, check = '', setup = team.baseCheck.usualSetup } = team;
  const offersOutside = !!team.project && confinementOf(tx.state.bot.main.runtime, team, false) === 'sandboxed';
  return open ?? openDecision(tx, team, { kind: 'base-check', base, check, setup, failure, offersOutside }, user);
}

/** Tries the team's commands on its base now, so that a mistake in them does not first show in the middle of the night. */
export function checkBase(tx: Transaction, team: Team, askedBy: User): void {
  withdrawDecisions(tx, team, (topic) => isAboutBase(topic) || mayBeMendedBySettings(topic));
  // A repository of the bot's own starts empty, and every check fails on that.
  if (!team.project) return;
  Object.assign(team.baseCheck, { askedBy, verdict: undefined });
  team.baseCheck.access.deniedHosts = [];
  advance(team, 'running');
}

/** A merge's verdict is also the newest one on the branch that it went into. */
export function noteLandedVerdict(tx: Transaction, team: Team, verdict: Verdict | undefined): void {
  if (team.baseCheck.stage !== 'idle' || !team.check) return;
  team.baseCheck.verdict = verdict && verdictOn(verdict.commit, team, verdict);
  if (verdict && !verdict.failure) withdrawDecisions(tx, team, isAboutBase);
}

export function decideBaseHost(tx: Transaction, team: Team, { action, scope }: Permission, { choice, by }: Tap): void {
  if (action.kind !== 'host') return;
  const { hosts, deniedHosts } = team.baseCheck.access;
  (choice === 'approve' || choice === 'always' ? hosts : deniedHosts).push(action.host);
  if (choice === 'always') addStandingApproval(tx, team, scope, by);
  advance(team, 'running');
}

function isAboutBase(topic: Topic): boolean {
  return topic.kind === 'base-check' || (topic.kind === 'permission' && topic.purpose === 'base');
}

function advance({ baseCheck }: Team, stage: Team['baseCheck']['stage']): void {
  baseCheck.stage = stage;
  baseCheck.attempt++;
}

function ifCurrent<E extends CheckEvent>(
  rule: (tx: Transaction, team: Team, event: E) => void,
): (tx: Transaction, event: E) => Receipt {
  return (tx, event) => {
    const team = tx.state.teams[event.team];
    if (team?.baseCheck.attempt !== event.attempt || team.baseCheck.stage !== 'running' || team.closing) return IGNORED;
    rule(tx, team, event);
    return OK;
  };
}
