import { z } from 'zod';
import { refuse } from '../../core/errors.ts';
import { DELAYS, LIMITS } from '../../core/limits.ts';
import type { Handlers, JobContext, JobOf } from '../../core/ports.ts';
import { reviewEvent } from '../../core/reviews/jobs.ts';
import type { Review } from '../../core/reviews/record.ts';
import { defineTool } from '../claude/conversation.ts';
import type { AgentDeps } from '../deps.ts';
import { runJudgement } from '../judgement.ts';
import { REVIEW_PROMPT, reviewSituation } from './prompts.ts';
export function createReviewHandlers(deps: AgentDeps): Handlers<'review'> {
  return {
    review: (job, context) => review(deps, job, context).catch((error) => waitForModel(deps, job, context, error)),
  };
}

/** Trouble with the model holds a task's review back, as it does the task's work. Any other failure is passed on. */
async function waitForModel(
  deps: AgentDeps,
  { of }: JobOf<'review'>,
  { submit, signal }: JobContext,
  error: unknown,
): Promise<void> {
  if ('outcome' in of) throw error;
  const { isRefusedToAll, RefusedError, TroubleError } = await import('../claude/single-turn.ts');
  const { provider, env, clock, secrets, paths } = deps;
  if (error instanceof TroubleError) {
    const { cause, detail, family, retryInMs = 0, retryAt = clock.now() + retryInMs } = error.trouble;
    await submit({ type: 'model-failed', ...of, cause, detail: secrets.mask(detail), retryAt, family });
  } else if (
    error instanceof RefusedError &&
    (await isRefusedToAll(error.status, { provider, env, cwd: paths.data, signal }))
  ) {
    await submit({ type: 'model-failed', ...of, cause: 'refused', detail: secrets.mask(error.message) });
  } else throw error;
}

async function review(deps: AgentDeps, job: JobOf<'review'>, context: JobContext): Promise<void> {
  const { team, request, of } = job;
  const { mask } = deps.secrets;
  const log = (text: string): void => deps.logs.write(team.name, request.reviewer, text);
  let found: Pick<Review, 'verdict' | 'findings'> | undefined;
  const tool = defineTool({
    name: 'review',
    description: 'Give your verdict. Ends your turn.',
    input: {
      verdict: z.enum(['accept', 'changes']),
      // Models give a list or a paragraph, whichever the schema asks for.
      findings: z
        .union([z.array(z.string().max(LIMITS.textLength)).max(LIMITS.findings), z.string().max(LIMITS.reportLength)])
        .optional(),
    },
    async run({ verdict, findings = [] }) {
      const given = [findings]
        .flat()
        .map((finding) => mask(finding).trim())
        .filter(Boolean);
      if (verdict === 'changes' && given.length === 0) return { text: 'Say what has to change.', isError: true };
      found = { verdict, findings: given };
      return { text: 'Received.', endsTurn: true };
    },
  });

  log(`reviewing ${request.reports.map(({ number }) => `#${number}`).join(', ')} at ${request.changes.commit}`);
  await using _clone = { [Symbol.asyncDispose]: () => deps.clones.remove(request.id) };
  const material = await deps.clones.forReview(job, context.signal);
  // Elsewhere each command would need a tap, and a review is not worth waking the user for.
  const canRun = team.permissions === 'bypass' || (deps.sandboxed && team.permissions === 'guarded');
  const situation = { team, request, material, canRun };
  await runJudgement(
    deps,
    {
      team,
      job: request.id,
      system: REVIEW_PROMPT,
      prompt: reviewSituation(situation, deps.paths.job(request.id)),
      model: job.model ?? deps.model,
      effort: team.effort,
      timeoutMs: DELAYS.review,
      servers: { team: [tool] },
      project: { runsWith: canRun ? request.access : undefined, onCommand: (command) => log(`Bash: ${command}`) },
      attachments: request.files,
      chargeTo: 'outcome' in of ? of : { task: of.task },
      async onAnswer() {
        const given = found ?? refuse({ code: 'no-verdict' });
        log(`verdict (${given.verdict}): ${given.findings.join('\n')}`);
        await context.submit(reviewEvent(job, given));
      },
    },
    context,
  );
}
