import { DELAYS } from '../../core/limits.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import type { AgentDeps } from '../deps.ts';
import { callLead, type LeadCall } from './call.ts';
import { digestSituation, summarySituation } from './prompts/situations.ts';
import { DIGEST_PROMPT, NO_NEWS, SUMMARY_PROMPT } from './prompts/system.ts';

export function summarise(deps: AgentDeps, job: JobOf<'summarise'>, context: JobContext): Promise<void> {
  const { team, outcome } = job;
  return callLead(
    deps,
    {
      ...quickCall(deps),
      team,
      folders: outcome.id,
      system: SUMMARY_PROMPT,
      prompt: summarySituation(job),
      chargeTo: { outcome: outcome.id },
      onAnswer: (text) => context.submit({ type: 'summarised', outcome: outcome.id, text: text || undefined }),
    },
    context,
  );
}

export function digest(deps: AgentDeps, job: JobOf<'digest'>, context: JobContext): Promise<void> {
  const { team, task } = job;
  return callLead(
    deps,
    {
      ...quickCall(deps),
      team,
      folders: `${task.id}-digest`,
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

function quickCall({ leadModel = 'haiku' }: AgentDeps): Pick<LeadCall, 'model' | 'thinking' | 'timeoutMs'> {
  return { model: leadModel, thinking: false, timeoutMs: DELAYS.leadCall };
}
