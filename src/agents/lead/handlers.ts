import PQueue from 'p-queue';
import type { Handlers } from '../../core/ports.ts';
import type { AgentDeps } from '../deps.ts';
import { answer, plan, talk } from './judgements.ts';
import { digest, summarise } from './summaries.ts';

export type LeadHandlers = Handlers<'answer' | 'summarise' | 'digest' | 'plan' | 'talk'>;

const BACKGROUND_CALLS = 8;

export function createLeadHandlers(deps: AgentDeps): LeadHandlers {
  // What members set off shares a few processes. What the user asks for never waits behind it.
  const background = new PQueue({ concurrency: BACKGROUND_CALLS });
  return {
    answer: (job, context) => background.add(() => answer(deps, job, context), { priority: 2 }),
    summarise: (job, context) => background.add(() => summarise(deps, job, context), { priority: 1 }),
    digest: (job, context) => background.add(() => digest(deps, job, context)),
    plan: (job, context) => plan(deps, job, context),
    talk: (job, context) => talk(deps, job, context),
  };
}
