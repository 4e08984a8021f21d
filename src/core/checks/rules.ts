import { openDecision, withdrawDecisions } from '../decisions/lifecycle.ts';
import { addStandingApproval, confinementOf, type Permission, permissionFor } from '../decisions/permissions.ts';
import type { Tap, Topic } from '../decisions/record.ts';
import type { Receipt } from '../events.ts';
import type { Team } from '../teams/record.ts';
import { IGNORED, OK, type Rules, type Transaction } from '../transaction.ts';
import type { User } from '../values.ts';
import { type CheckEvent, type Verdict, verdictOn } from './record.ts';

export const CHECK_RULES: Rules<CheckEvent> = {
  'base-checked': ifCurrent((tx, team, { usualSetup, verdict }) => {
    Object.assign(team.baseCheck, { stage: 'idle', usualSetup, verdict });
    if (!verdict?.failure) return;
    const { check = '', setup = usualSetup, failure } = verdict;
    const offersOutside = confinementOf(tx.state.bot.main.runtime, team, false) === 'sandboxed';
    const topic = { kind: 'base-check', base: team.base, check, setup, failure, offersOutside } as const;
    openDecision(tx, team, topic, team.baseCheck.askedBy ?? team.creator);
  }),
  'base-needs-host': ifCurrent((tx, team, { host }) => {
    advance(team, 'asking');
    openDecision(tx, team, permissionFor({ kind: 'host', host }, 'base'), team.baseCheck.askedBy ?? team.creator);
  }),
};

/** Tries the team's commands on its base now, so that a mistake in them does not first show in the middle of the night. */
export function checkBase(tx: Transaction, team: Team, askedBy: User): void {
  withdrawDecisions(tx, team, isAboutBase);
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
