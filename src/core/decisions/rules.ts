import { current } from 'immer';
import { retryModelNow } from '../bot/api-backoff.ts';
import { decideModelLimit } from '../bot/model-limits.ts';
import { pause, raiseBudget, resume } from '../budget/rules.ts';
import { checkBase, decideBaseHost } from '../checks/rules.ts';
import { refuse } from '../errors.ts';
import type { EventOf, Receipt } from '../events.ts';
import { moveOff } from '../machines/rules.ts';
import { readWords } from '../parse-input.ts';
import { dropProposedPlans, replan, requestPlan, startPlan } from '../plans/rules.ts';
import { decidePullRequest } from '../pull-requests/rules.ts';
import { takeLeadAnswer, takeUserAnswer } from '../runs/questions.ts';
import { decideSchedule } from '../schedules/rules.ts';
import { stillApplies } from '../talks/proposals.ts';
import type { Proposal } from '../talks/record.ts';
import { talkToLead } from '../talks/rules.ts';
import { addTask, numberedTask } from '../tasks/assign.ts';
import { cancelTask, isLanding } from '../tasks/endings.ts';
import { openTasks } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import { attach, cancel, namedTask, relay, retry } from '../tasks/steering.ts';
import { endSandbox, requeue, tell } from '../tasks/transitions.ts';
import { deleteTeam } from '../teams/closing.ts';
import type { Team } from '../teams/record.ts';
import { allowOutside } from '../teams/settings.ts';
import { find, log, OK, type Rules, type Transaction, teamOf } from '../transaction.ts';
import type { StoredFile, User } from '../values.ts';
import { decidePermission } from './decide-permission.ts';
import { closeDecision, tasksHeldBy } from './lifecycle.ts';
import { checkAction } from './permissions.ts';
import { carriesText, choicesOf, type Decision, type DecisionEvent, type Tap } from './record.ts';

export const DECISION_RULES: Rules<DecisionEvent> = {
  decide,
  'lead-answered': takeLeadAnswer,
};

/** The only rule that can grant anything, and only a user's event reaches it. The first tap wins. */
export function decide(tx: Transaction, event: EventOf<'decide'>): Receipt {
  const { choice, by, files = [] } = event;
  const decision = Object.hasOwn(tx.state.decisions, event.decision) ? tx.state.decisions[event.decision] : undefined;
  if (!decision || decision.withLead) {
    const view = find(tx, 'posts', event.decision)?.view;
    if (view?.kind !== 'decision' || !view.resolution) refuse({ code: 'stale-button' });
    // A copy, because the refusal outlives the draft.
    refuse({ code: 'already-decided', resolution: current(view.resolution) });
  }
  if (!choicesOf(decision.topic).includes(choice)) refuse({ code: 'stale-button' });

  const tap = { decision, choice, by, files, text: textOf(decision, event) };
  const held = tasksHeldBy(tx.state, decision);
  closeDecision(tx, decision, { choice, by, text: tap.text || undefined });
  // A merge that the user tapped asks on behalf of a task that has ended.
  const tasks = held.length > 0 || !decision.task ? held : [namedTask(tx, { task: decision.task })];
  const receipts = tasks.map((task) => decideForTask(tx, task, tap));
  if (!decision.task) receipts.push(decideForTeam(tx, teamOf(tx, decision), tap));
  const goesOn = !['cancel', 'stop', 'dismiss', 'merge-pr'].includes(choice);
  return (receipts.length === 1 && receipts[0]) || (goesOn ? { kind: 'decided', team: decision.team } : OK);
}

function textOf({ topic }: Decision, { choice, option = -1, text = '', files = [] }: EventOf<'decide'>): string {
  if (carriesText(choice)) return readWords(text, files);
  if (choice === 'option' && topic.kind === 'question')
    return topic.options[option] ?? refuse({ code: 'stale-button' });
  return '';
}

function decideForTask(tx: Transaction, task: Task, tap: Tap): Receipt | undefined {
  const { decision, choice, by, text, files } = tap;
  const { topic } = decision;
  if (choice === 'cancel') return cancel(tx, task, by);
  if (topic.kind === 'blocked' || topic.kind === 'base-check')
    return choice === 'reply' ? relay(tx, task, by, text, files) : retry(tx, task, by);

  if (topic.kind === 'machine') {
    const machine = tx.state.machines[topic.machine];
    if (choice === 'move') moveOff(tx, task);
    else if (machine) machine.hasModelTrouble = undefined;
    requeue(tx, task);
    return undefined;
  }
  if (topic.kind === 'permission') {
    decidePermission(tx, task, topic, tap);
    return undefined;
  }
  if (topic.kind === 'question') {
    log(tx, task, `${by.name} answered: ${text}`);
    takeUserAnswer(tx, task, decision.id, topic.question, text);
  } else {
    task.planFirst = choice !== 'approve';
    log(tx, task, task.planFirst ? `${by.name} sent the plan back: ${text}` : `${by.name} approved the plan`);
    tell(tx, task, task.planFirst ? { kind: 'plan-declined', note: text } : { kind: 'plan-approved' });
    // The sandbox was opened with the workspace read-only.
    if (!task.planFirst) endSandbox(tx, task);
    requeue(tx, task);
  }
  attach(tx, task, files);
  return undefined;
}

function decideForTeam(tx: Transaction, team: Team, tap: Tap): Receipt | undefined {
  const { decision, choice, by, text, files } = tap;
  const { topic } = decision;
  switch (topic.kind) {
    case 'budget':
    case 'spend-unknown':
      if (choice === 'stop') stopEverything(tx, team);
      else if (choice === 'raise' && topic.kind === 'budget') raiseBudget(tx, team, topic.raiseUsd);
      else team.paused = undefined;
      break;
    case 'permission':
      decideBaseHost(tx, team, topic, tap);
      break;
    case 'base-check':
      if (choice === 'outside') allowOutside(tx, team, checkAction(team).command, by);
      else if (choice === 'retry') checkBase(tx, team, by);
      break;
    case 'pr-green':
    case 'pr-stuck':
      return decidePullRequest(tx, topic, tap);
    case 'schedule':
      decideSchedule(tx, topic.schedule, tap);
      return OK;
    case 'force':
      return deleteTeam(tx, { team: team.id, force: true, by });
    case 'model':
      retryModelNow(tx);
      break;
    case 'model-limit':
      decideModelLimit(tx, topic.family, choice === 'switch' ? topic.fallback : undefined);
      break;
    case 'plan':
    case 'plan-failed': {
      const plan = tx.state.plans[topic.plan] ?? refuse({ code: 'stale-button' });
      if (choice === 'start') startPlan(tx, plan);
      else if (choice === 'cancel') delete tx.state.plans[plan.id];
      else replan(plan, text, files);
      break;
    }
    case 'proposal':
      if (choice === 'reply') return talkToLead(tx, team, by, text, files);
      if (choice === 'confirm') for (const proposal of topic.proposals) carryOut(tx, team, proposal, by, topic.files);
      break;
  }
  return undefined;
}

function stopEverything(tx: Transaction, team: Team): void {
  dropProposedPlans(tx, team);
  for (const task of openTasks(tx.state, team.id)) if (!isLanding(tx, task)) cancelTask(tx, task);
  team.paused = undefined;
}

function carryOut(tx: Transaction, team: Team, proposal: Proposal, by: User, files: StoredFile[]): unknown {
  // An earlier proposal on the same card may have overtaken it.
  if (!stillApplies(tx, team, proposal)) return undefined;
  switch (proposal.do) {
    case 'assign':
      return addTask(tx, team, { brief: proposal.text, member: proposal.member, files, askedBy: by });
    case 'plan':
      return requestPlan(tx, { team: team.id, text: proposal.text, files, by });
    case 'say':
      return relay(tx, numberedTask(tx, team, proposal.task), by, proposal.text, files);
    case 'cancel':
      return cancel(tx, numberedTask(tx, team, proposal.task), by);
    case 'retry':
      return retry(tx, numberedTask(tx, team, proposal.task), by);
    case 'pause':
      return pause(tx, { team: team.id });
    case 'resume':
      return resume(tx, { team: team.id });
  }
}
