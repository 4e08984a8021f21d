import PQueue from 'p-queue';
import { DELAYS } from '../../core/limits.ts';
import type { Handlers, JobContext, JobOf } from '../../core/ports.ts';
import { readCron } from '../../core/schedules/times.ts';
import { QUICK } from '../claude/conversation.ts';
import type { LeadDeps } from '../deps.ts';
import { type Judgement, runJudgement } from '../judgement.ts';
import { answer, plan, talk } from './judgements.ts';
import { digestSituation, scheduleSituation, summarySituation } from './prompts/situations.ts';
import { DIGEST_PROMPT, NO_NEWS, SCHEDULE_PROMPT, SUMMARY_PROMPT } from './prompts/system.ts';

export type LeadHandlers = Handlers<'answer' | 'summarise' | 'digest' | 'plan' | 'talk' | 'read-schedule'>;

const BACKGROUND_CALLS = 8;

export function createLeadHandlers(deps: LeadDeps): LeadHandlers {
  // Calls that members cause share a few processes. A call that the user asked for never waits behind them.
  const background = new PQueue({ concurrency: BACKGROUND_CALLS });
  return {
    answer: (job, context) => background.add(() => answer(deps, job, context), { priority: 2 }),
    summarise: (job, context) => background.add(() => summarise(deps, job, context), { priority: 1 }),
    digest: (job, context) => background.add(() => digest(deps, job, context)),
    plan: (job, context) => plan(deps, job, context),
    talk: (job, context) => talk(deps, job, context),
    'read-schedule': (job, context) => readSchedule(deps, job, context),
  };
}

function summarise(deps: LeadDeps, job: JobOf<'summarise'>, context: JobContext): Promise<void> {
  const { team, outcome } = job;
  return runJudgement(
    deps,
    {
      ...quickCall(deps),
      team,
      job: outcome.id,
      system: SUMMARY_PROMPT,
      prompt: summarySituation(job),
      chargeTo: { outcome: outcome.id },
      onAnswer: (text) =>
        context.submit({
          type: 'summarised',
          outcome: outcome.id,
          text: text || undefined,
          isNoNews: NO_NEWS.test(text),
        }),
    },
    context,
  );
}

function digest(deps: LeadDeps, job: JobOf<'digest'>, context: JobContext): Promise<void> {
  const { team, task } = job;
  return runJudgement(
    deps,
    {
      ...quickCall(deps),
      team,
      job: `${task.id}-digest`,
      system: DIGEST_PROMPT,
      prompt: digestSituation(job),
      chargeTo: { task: task.id },
      onAnswer: (text) =>
        context.submit({
          type: 'digested',
          task: task.id,
          covered: task.progress.notes,
          text: NO_NEWS.test(text) ? undefined : text,
        }),
    },
    context,
  );
}

function readSchedule(deps: LeadDeps, job: JobOf<'read-schedule'>, context: JobContext): Promise<void> {
  const { team, schedule } = job;
  return runJudgement(
    deps,
    {
      ...quickCall(deps),
      team,
      job: schedule.id,
      system: SCHEDULE_PROMPT,
      prompt: scheduleSituation(job, deps.clock.now()),
      onAnswer(text) {
        const cron = text
          .split('\n')
          .map((line) => readCron(line, deps.clock.now()))
          .find(Boolean);
        return context.submit({ type: 'schedule-read', schedule: schedule.id, cron, detail: cron ? undefined : text });
      },
    },
    context,
  );
}

function quickCall({ leadModel = 'haiku' }: LeadDeps): Pick<Judgement, 'model' | 'thinking' | 'effort' | 'timeoutMs'> {
  return { model: leadModel, ...QUICK, timeoutMs: DELAYS.leadCall };
}
