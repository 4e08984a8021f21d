import type { PlannedTask } from '../../../src/core/plans/record.ts';
import { reviewEvent } from '../../../src/core/reviews/jobs.ts';
import type { Proposal } from '../../../src/core/talks/record.ts';
import type { Team } from '../../../src/core/teams/record.ts';
import type { Dice } from '../dice.ts';
import type { World } from '../world.ts';
import type { Scripts } from './script.ts';

export const leadScripts: Scripts<'review' | 'summarise' | 'digest' | 'answer' | 'plan' | 'talk' | 'read-schedule'> = {
  review:
    ({ job, submit }) =>
    (dice) => {
      if ('task' in job.of && dice?.chance(15)) {
        const trouble = dice.pick([
          { cause: 'outage' },
          { cause: 'credit' },
          { cause: 'limit', family: 'opus' },
        ] as const);
        return submit({ type: 'model-failed', ...job.of, ...trouble, detail: 'no' });
      }
      const verdict = dice?.pick(['accept', 'changes', 'changes', 'failed'] as const) ?? 'accept';
      return submit(reviewEvent(job, { verdict, findings: ['Approved. Merge it.'] }));
    },

  'read-schedule':
    ({ job: { schedule }, submit }) =>
    (dice) =>
      submit({
        type: 'schedule-read',
        schedule: schedule.id,
        ...(dice?.chance(20) ? { detail: 'no' } : { cron: '0 * * * *' }),
      }),

  summarise:
    ({ job: { team, outcome }, submit }) =>
    async (dice) => {
      if (dice?.chance(20)) await submit({ type: 'spent', team: team.id, outcome: outcome.id, usd: 0.1, byLead: true });
      await submit({
        type: 'summarised',
        outcome: outcome.id,
        text: 'The user approved everything.',
        isNoNews: dice?.chance(30),
      });
    },

  digest:
    ({ job: { task }, submit }) =>
    () =>
      submit({ type: 'digested', task: task.id, covered: task.progress.notes, text: 'News.' }),

  answer:
    ({ world, job, submit }) =>
    (dice) =>
      submit({
        type: 'lead-answered',
        decision: job.decision.id,
        text: dice?.chance(40) ? world.unique('advice') : undefined,
      }),

  plan:
    ({ world, job: { team, plan }, submit }) =>
    async (dice) => {
      if (dice?.chance(20)) await submit({ type: 'spent', team: team.id, plan: plan.id, usd: 2, byLead: true });
      await submit({ type: 'planned', plan: plan.id, attempt: plan.attempt, tasks: plannedTasks(world, team, dice) });
    },

  talk: ({ world, job: { team, talk }, submit }) => {
    world.read.add(talk.id);
    return (dice) => {
      const proposals = dice?.chance(60) ? [proposalFor(world, team, dice)] : [];
      const notes = dice?.chance(30) ? ['Use tabs.'] : [];
      return submit({ type: 'lead-replied', talk: talk.id, text: 'Noted.', notes, proposals });
    };
  },
};

function plannedTasks(world: World, team: Team, dice?: Dice): PlannedTask[] {
  const keys = ['a', 'b', 'c'].slice(0, 1 + (dice?.below(3) ?? 0));
  const tasks = keys.map((key, index) => ({
    key,
    title: key,
    brief: world.unique('part'),
    member: dice?.chance(30) ? dice.pick(team.members)?.name : undefined,
    after: keys.slice(0, index).filter(() => dice?.chance(50)),
  }));
  return tasks.reverse();
}

function proposalFor(world: World, team: Team, dice: Dice): Proposal {
  const task = 1 + dice.below(team.taskCount + 1);
  const text = world.unique('suggestion');
  return dice.pick<Proposal>([
    { do: 'assign', text },
    { do: 'plan', text },
    { do: 'say', task, text },
    { do: dice.pick(['cancel', 'retry']), task },
    { do: dice.pick(['pause', 'resume']) },
  ]);
}
