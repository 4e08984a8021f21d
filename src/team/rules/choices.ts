import { current } from 'immer';
import type { EventOf, Receipt } from '../events.ts';
import { openTasks } from '../queries.ts';
import { CHOICES, type Choice, type Decision, type Proposal } from '../records/decision.ts';
import type { Task } from '../records/task.ts';
import type { Team } from '../records/team.ts';
import type { StoredFile, User } from '../records/values.ts';
import { refuse } from '../refusals.ts';
import { describeAction } from '../scopes.ts';
import { find, log, OK, type Turn, teamOf } from '../turn.ts';
import { addTask, numberedTask } from './assign.ts';
import { pause, raiseBudget, resume } from './budget.ts';
import { deleteTeam } from './closing.ts';
import { closeDecision } from './decisions.ts';
import { cancelTask, isLanding } from './endings.ts';
import { hasUnread } from './mail.ts';
import { advanceMerge } from './merge-queue.ts';
import { refuseMerge } from './merges.ts';
import { retryModelNow } from './model-trouble.ts';
import { block, carryOn, moveTo, requeue, tell } from './moves.ts';
import { allowAlways, grant, type Permission } from './permissions.ts';
import { dropProposedPlans, replan, requestPlan, startPlan } from './plans.ts';
import { userAnswered } from './questions.ts';
import { attach, cancel, relay, retry } from './steering.ts';
import { readWords, talkToLead } from './talk.ts';

interface Tap {
  decision: Decision;
  choice: Choice;
  by: User;
  text: string;
  files: StoredFile[];
}

/** The only rule that can grant anything, and only a user's event reaches it. The first tap wins. */
export function decide(turn: Turn, event: EventOf<'decide'>): Receipt {
  const { choice, by, files = [] } = event;
  const decision = Object.hasOwn(turn.state.decisions, event.decision)
    ? turn.state.decisions[event.decision]
    : undefined;
  if (!decision || decision.withLead) {
    const view = find(turn, 'posts', event.decision)?.view;
    if (view?.kind !== 'decision' || !view.resolution) refuse({ code: 'stale-button' });
    // A copy, because the refusal outlives the draft.
    refuse({ code: 'already-decided', resolution: current(view.resolution) });
  }
  if (!(CHOICES[decision.subject.kind] as readonly Choice[]).includes(choice)) refuse({ code: 'stale-button' });

  const tap = { decision, choice, by, files, text: textOf(decision, event) };
  closeDecision(turn, decision, { choice, by, text: tap.text || undefined });
  const task = decision.task ? find(turn, 'tasks', decision.task) : undefined;
  return (task ? decideForTask(turn, task, tap) : decideForTeam(turn, teamOf(turn, decision), tap)) ?? OK;
}

function textOf({ subject }: Decision, { choice, option = -1, text = '', files = [] }: EventOf<'decide'>): string {
  if (choice === 'reply' || choice === 'revise') return readWords(text, files);
  if (choice === 'option' && subject.kind === 'question')
    return subject.options[option] ?? refuse({ code: 'stale-button' });
  return '';
}

function decideForTask(turn: Turn, task: Task, tap: Tap): Receipt | undefined {
  const { decision, choice, by, text, files } = tap;
  const { subject } = decision;
  if (choice === 'cancel') return cancel(turn, task, by);
  if (subject.kind === 'blocked')
    return choice === 'retry' ? retry(turn, task, by) : relay(turn, task, by, text, files);

  if (subject.kind === 'permission') {
    decidePermission(turn, task, subject, tap);
    return undefined;
  }
  if (subject.kind === 'question') {
    log(turn, task, `${by.name} answered: ${text}`);
    userAnswered(turn, task, decision.id, subject.question, text);
  } else {
    task.planFirst = choice !== 'approve';
    log(turn, task, task.planFirst ? `${by.name} sent the plan back: ${text}` : `${by.name} approved the plan`);
    tell(turn, task, task.planFirst ? { kind: 'plan-declined', note: text } : { kind: 'plan-approved' });
    requeue(turn, task);
  }
  attach(turn, task, files);
  return undefined;
}

function decidePermission(turn: Turn, task: Task, permission: Permission, tap: Tap): void {
  const { decision, choice, by, text, files } = tap;
  const { action, scope, purpose } = permission;
  const isApproved = choice === 'approve' || choice === 'always';
  const verb = choice === 'always' ? 'always allowed' : isApproved ? 'approved' : 'denied';
  log(turn, task, `${by.name} (${by.id}) ${verb}: ${describeAction(action)}${text && `; note: ${text}`}`);
  if (choice === 'always') allowAlways(turn, teamOf(turn, task), scope, by);

  const merge = turn.state.merges[permission.merge ?? ''];
  if (merge) {
    merge.consent = isApproved;
    if (isApproved) advanceMerge(merge, 'combining');
    else refuseMerge(turn, merge, { kind: 'check-denied' });
    if (choice === 'reply') relay(turn, task, by, text, files);
    return;
  }
  attach(turn, task, files);
  if (purpose === 'setup') {
    if (text) tell(turn, task, { kind: 'user', text, files: [] });
    if (isApproved) grant(task, action);
    if (isApproved) requeue(turn, task, task.next);
    else block(turn, task, 'setup-denied', action.kind === 'host' ? action.host : '');
  } else if (purpose === 'check') {
    // A note is for the member, who then has more to do before anything is checked.
    if (text) tell(turn, task, { kind: 'user', text, files: [] });
    if (choice !== 'reply') task.checkConsent = isApproved ? 'given' : 'refused';
    requeue(turn, task, choice === 'reply' ? 'work' : 'check');
  } else if (isApproved && task.watch && !hasUnread(task)) {
    grant(task, action);
    moveTo(turn, task, 'watching');
  } else {
    if (isApproved) grant(task, action);
    tell(
      turn,
      task,
      isApproved ? { kind: 'approved', action } : { kind: 'denied', action, note: text || undefined },
      decision.id,
    );
    carryOn(turn, task);
  }
}

function decideForTeam(
  turn: Turn,
  team: Team,
  { decision: { subject }, choice, by, text, files }: Tap,
): Receipt | undefined {
  switch (subject.kind) {
    case 'budget':
      if (choice === 'raise') raiseBudget(turn, team, subject.raiseUsd);
      else stopEverything(turn, team);
      break;
    case 'force':
      return deleteTeam(turn, { team: team.id, force: true, by });
    case 'model':
      retryModelNow(turn);
      break;
    case 'plan':
    case 'plan-failed': {
      const plan = turn.state.plans[subject.plan] ?? refuse({ code: 'stale-button' });
      if (choice === 'start') startPlan(turn, plan);
      else if (choice === 'cancel') delete turn.state.plans[plan.id];
      else replan(plan, text, files);
      break;
    }
    case 'proposal':
      if (choice === 'reply') return talkToLead(turn, team, by, text, files);
      if (choice === 'confirm')
        for (const proposal of subject.proposals) carryOut(turn, team, proposal, by, subject.files);
      break;
  }
  return undefined;
}

function stopEverything(turn: Turn, team: Team): void {
  dropProposedPlans(turn, team);
  for (const task of openTasks(turn.state, team.id)) if (!isLanding(turn, task)) cancelTask(turn, task);
  team.paused = undefined;
}

function carryOut(turn: Turn, team: Team, proposal: Proposal, by: User, files: StoredFile[]): unknown {
  switch (proposal.do) {
    case 'assign':
      return addTask(turn, team, { brief: proposal.text, member: proposal.member, files, askedBy: by });
    case 'plan':
      return requestPlan(turn, { team: team.id, text: proposal.text, files, by });
    case 'say':
      return relay(turn, numberedTask(turn, team, proposal.task), by, proposal.text, files);
    case 'cancel':
      return cancel(turn, numberedTask(turn, team, proposal.task), by);
    case 'retry':
      return retry(turn, numberedTask(turn, team, proposal.task), by);
    case 'pause':
      return pause(turn, { team: team.id });
    case 'resume':
      return resume(turn, { team: team.id });
  }
}
