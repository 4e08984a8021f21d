import type { Event } from './events.ts';
import { PENDING_THREAD } from './filter/posts.ts';
import type { Confinement, Job } from './jobs.ts';
import { DELAYS } from './limits.ts';
import { slug } from './parse-input.ts';
import { hasProcess, teamFor } from './queries.ts';
import type { Host } from './records/bot.ts';
import type { Task } from './records/task.ts';
import type { Team } from './records/team.ts';
import { checkAction, confinementOf, isStanding } from './rules/permissions.ts';
import { isFinished, type State } from './state.ts';

/**
 * Everything that the state calls for. Effects are derived, not queued, so storing a state also stores what it owes:
 * a restart starts these jobs, and a job that is no longer among them is stopped.
 */
export function owed(state: State): Job[] {
  const { host, hold } = state.bot.main;
  const jobs: Job[] = [];
  const occupied = new Set<string>();
  const forEach = <T extends { team: string }>(rows: Record<string, T>, visit: (row: T, team: Team) => void): void => {
    for (const row of Object.values(rows)) {
      const team = state.teams[row.team];
      if (team) visit(row, team);
    }
  };

  if (hold?.retryAt !== undefined) jobs.push(timer('hold', hold.retryAt, { type: 'tick' }));
  forEach(state.tasks, (task, team) => {
    occupied.add(team.id);
    jobs.push(...jobsOfTask(host, teamFor(team, task), task));
  });
  forEach(state.decisions, (decision, team) => {
    const { id, withLead, remindAt } = decision;
    const task = state.tasks[decision.task ?? ''];
    if (withLead && task) jobs.push({ kind: 'answer', id: `answer:${id}`, team, task, decision });
    else if (remindAt !== undefined) jobs.push(timer(id, remindAt, { type: 'remind', decision: id }));
  });
  forEach(state.merges, (merge, team) => {
    occupied.add(team.id);
    const job = { id: `${merge.id}:${merge.attempt}`, lane: merge.id, team, merge };
    if (merge.stage === 'landing') jobs.push({ ...job, kind: 'land' });
    else if (merge.stage === 'combining' && (merge.outcome || !team.paused)) {
      jobs.push({ ...job, kind: 'combine', confinement: confinementOfCheck(host, team, merge.consent) });
    }
  });
  forEach(state.plans, (plan, team) => {
    const job = { id: `${plan.id}:${plan.attempt}`, lane: plan.id, team, plan };
    if (plan.stage === 'cloning' && !team.paused) jobs.push({ ...job, kind: 'clone-for-plan' });
    else if (plan.stage === 'planning') jobs.push({ ...job, kind: 'plan' });
  });
  // In a lane, so that each message is answered knowing the answer to the last.
  forEach(state.talks, (talk, team) => jobs.push({ kind: 'talk', id: talk.id, lane: `talk:${team.id}`, team, talk }));

  for (const outcome of Object.values(state.outcomes)) {
    const team = state.teams[outcome.team];
    if (outcome.pullRequest?.status === 'opening')
      jobs.push({ kind: 'open-pr', id: outcome.pullRequest.tap, team, outcome });
    if (outcome.summarised || !team) continue;
    occupied.add(team.id);
    // Work that merges with no tap is not announced until the next task would start from it.
    if (outcome.merge?.status === 'merging') continue;
    jobs.push({ kind: 'summarise', id: `summarise:${outcome.id}`, team, outcome });
  }
  for (const team of Object.values(state.teams)) {
    if (!team.closing) continue;
    if (!occupied.has(team.id)) jobs.push({ kind: 'close', id: `close:${team.id}`, team });
    else if (!team.closing.forceOffered)
      jobs.push(timer(team.id, team.closing.since + DELAYS.force, { type: 'offer-force', team: team.id }));
  }

  const posts = Object.values(state.posts).filter(
    (post) => post.shown < post.revision && post.threadId !== PENDING_THREAD,
  );
  for (const post of posts.sort((a, b) => a.sequence - b.sequence)) {
    jobs.push({ kind: 'post', id: `post:${post.id}:${post.shown}`, lane: `post:${post.id}`, at: post.dueAt, post });
  }
  return jobs;
}

/** The event that reports a job's failure. A job without one is simply tried again. */
export function failureOf(job: Job, detail: string): Event | undefined {
  switch (job.kind) {
    case 'prepare':
    case 'run':
    case 'poll':
    case 'check':
    case 'release':
      return { type: 'job-failed', task: job.task.id, attempt: job.task.attempt, detail };
    case 'combine':
    case 'land':
      return {
        type: 'merge-refused',
        merge: job.merge.id,
        attempt: job.merge.attempt,
        obstacle: { kind: 'error', detail },
      };
    case 'clone-for-plan':
    case 'plan':
      return { type: 'planning-failed', plan: job.plan.id, attempt: job.plan.attempt, detail };
    case 'open-pr':
      return { type: 'pr-ended', outcome: job.outcome.id, result: { status: 'failed', detail } };
    case 'close':
      // They could not be listed, which must not read as there being none.
      return { type: 'team-closed', team: job.team.id, branches: [`team/${slug(job.team.name)}/*`] };
    // The bot goes on without the lead.
    case 'summarise':
      return { type: 'summarised', outcome: job.outcome.id };
    case 'digest':
      return { type: 'digested', task: job.task.id, covered: job.task.notes };
    case 'answer':
      return { type: 'lead-answered', decision: job.decision.id };
    case 'talk':
      return { type: 'lead-replied', talk: job.talk.id, failure: detail, notes: [], proposals: [] };
    case 'post':
    case 'timer':
      return undefined;
  }
}

function jobsOfTask(host: Host, team: Team, task: Task): Job[] {
  const { id, attempt, state, watch, notBefore, parkAt } = task;
  if (state === 'queued') return notBefore === undefined ? [] : [timer(id, notBefore, { type: 'tick' })];

  const jobs: Job[] = [];
  const job = { id: `${id}:${attempt}`, lane: id, team, task };
  if (hasProcess(task)) jobs.push({ ...job, kind: 'run' });
  else if (state === 'preparing') jobs.push({ ...job, kind: 'prepare', confinement: confinementOf(host, team, false) });
  else if (state === 'watching' && watch && !team.paused) jobs.push({ ...job, kind: 'poll', at: watch.nextAt, watch });
  else if (isFinished(task) && task.clone !== 'none') jobs.push({ ...job, kind: 'release' });
  else if (state === 'checking') {
    jobs.push({ ...job, kind: 'check', confinement: confinementOfCheck(host, team, task.checkConsent === 'given') });
  }

  if (parkAt !== undefined) jobs.push(timer(id, parkAt, { type: 'park', task: id, attempt }));
  if (state === 'working' && task.notes.length > 0) {
    jobs.push({
      kind: 'digest',
      id: `digest:${id}:${task.digestedAt}`,
      at: task.digestedAt + DELAYS.digest,
      team,
      task,
    });
  }
  return jobs;
}

function confinementOfCheck(host: Host, team: Team, consent: boolean): Confinement {
  return confinementOf(host, team, consent || isStanding(team, checkAction(team)));
}

function timer(owner: string, at: number, event: Event): Job {
  return { kind: 'timer', id: `${event.type}:${owner}:${at}`, at, event };
}
