import { z } from 'zod';
import { modelInUse } from '../../core/bot/model-limits.ts';
import { UserError } from '../../core/errors.ts';
import { DELAYS, LIMITS } from '../../core/limits.ts';
import { planProblems } from '../../core/plans/graph.ts';
import { type PlannedTask, plannedTask } from '../../core/plans/record.ts';
import type { JobContext, JobOf } from '../../core/ports.ts';
import { type Proposal, proposal } from '../../core/talks/record.ts';
import type { Team } from '../../core/teams/record.ts';
import { defineTool, type ToolReply } from '../claude/conversation.ts';
import type { LeadDeps } from '../deps.ts';
import { runJudgement } from '../judgement.ts';
import { planSituation, questionSituation, talkSituation } from './prompts/situations.ts';
import { ANSWER_PROMPT, PLAN_PROMPT, TALK_PROMPT } from './prompts/system.ts';

const RECEIVED: ToolReply = { text: 'Received.', endsTurn: true };
const PLAN_TRIES = 3;
const MOST_PROPOSALS = 5;

const words = z.string().max(LIMITS.textLength);

/** Only a call to `answer` answers. Any other reply passes the question to the user. */
export function answer(deps: LeadDeps, job: JobOf<'answer'>, context: JobContext): Promise<void> {
  const { team, task, decision } = job;
  let text: string | undefined;
  const tool = defineTool({
    name: 'answer',
    description: "Answer the member's question.",
    input: { text: words },
    async run(input) {
      text = deps.secrets.mask(input.text).trim();
      return RECEIVED;
    },
  });
  return runJudgement(
    deps,
    {
      team,
      job: decision.id,
      system: ANSWER_PROMPT,
      prompt: questionSituation(job),
      model: leadModelOf(deps, team),
      timeoutMs: DELAYS.leadCall,
      servers: { lead: [tool] },
      chargeTo: { task: task.id },
      onAnswer: () => context.submit({ type: 'lead-answered', decision: decision.id, text }),
    },
    context,
  );
}

export async function plan(deps: LeadDeps, job: JobOf<'plan'>, context: JobContext): Promise<void> {
  const {
    team,
    plan: { id, attempt, files },
  } = job;
  const folders = deps.paths.job(id);
  let tasks: PlannedTask[] | undefined;
  const rejections: string[] = [];
  const tool = defineTool({
    name: 'plan',
    description: `Propose 1 to ${LIMITS.planTasks} tasks. \`after\` lists the keys of the tasks that must be done first.`,
    input: { tasks: z.array(plannedTask) },
    async run(input) {
      const problems = planProblems(input.tasks, team).join('\n');
      if (!problems) tasks = input.tasks;
      else if (rejections.push(problems) < PLAN_TRIES) return { text: `${problems}\nCall plan again.`, isError: true };
      return RECEIVED;
    },
  });
  await runJudgement(
    deps,
    {
      team,
      job: id,
      system: PLAN_PROMPT,
      prompt: planSituation(job, deps.engine.state(), folders),
      model: leadModelOf(deps, team),
      effort: team.effort,
      timeoutMs: DELAYS.planning,
      servers: { lead: [tool] },
      project: {},
      attachments: files,
      chargeTo: { plan: id },
      async onAnswer(lastWords) {
        const reason = lastWords || rejections.at(-1);
        if (!tasks) throw reason ? new Error(reason) : new UserError({ code: 'no-plan' });
        await context.submit({ type: 'planned', plan: id, attempt, tasks });
      },
    },
    context,
  );
}

export function talk(deps: LeadDeps, job: JobOf<'talk'>, context: JobContext): Promise<void> {
  const {
    team,
    talk: { id, files },
  } = job;
  let reply: { text: string; remember?: string[]; propose?: Proposal[] } | undefined;
  const tool = defineTool({
    name: 'answer',
    description: 'Reply to the user.',
    input: {
      text: words,
      remember: z.array(z.string().max(LIMITS.noteLength)).optional(),
      propose: z
        .array(proposal)
        .max(MOST_PROPOSALS)
        .optional()
        .describe('assign: one new task. plan: a goal to split up. say: words for the member on a task.'),
    },
    async run(input) {
      if (team.notes.length + (input.remember?.length ?? 0) > LIMITS.notes) {
        return { text: 'No room for another note. Tell the user to remove one in /team settings.', isError: true };
      }
      reply = input;
      return RECEIVED;
    },
  });
  return runJudgement(
    deps,
    {
      team,
      job: id,
      system: TALK_PROMPT,
      prompt: talkSituation(job, deps.engine.state(), deps.paths.job(id), deps.clock.now()),
      model: leadModelOf(deps, team),
      timeoutMs: DELAYS.planning,
      servers: { lead: [tool] },
      project: { cloneLate: () => deps.clones.ofBase(team, id) },
      attachments: files,
      onAnswer: (lastWords) =>
        context.submit({
          type: 'lead-replied',
          talk: id,
          text: reply?.text || lastWords || undefined,
          notes: reply?.remember ?? [],
          proposals: reply?.propose ?? [],
        }),
    },
    context,
  );
}

function leadModelOf({ leadModel, model, engine }: LeadDeps, team: Team): string | undefined {
  return modelInUse({ state: engine.state() }, leadModel ?? team.model) ?? model;
}
