import PQueue from 'p-queue';
import type { Crew } from '../claude/crew.ts';
import type { LeadHandlers } from '../team/jobs.ts';
import { answer, plan, talk } from './judgements.ts';
import { digest, summarise } from './summaries.ts';

const BACKGROUND_CALLS = 8;

export function createLeadHandlers(crew: Crew): LeadHandlers {
  // What members set off shares a few processes. What the user asks for never waits behind it.
  const background = new PQueue({ concurrency: BACKGROUND_CALLS });
  return {
    answer: (job, context) => background.add(() => answer(crew, job, context), { priority: 2 }),
    summarise: (job, context) => background.add(() => summarise(crew, job, context), { priority: 1 }),
    digest: (job, context) => background.add(() => digest(crew, job, context)),
    plan: (job, context) => plan(crew, job, context),
    talk: (job, context) => talk(crew, job, context),
  };
}
