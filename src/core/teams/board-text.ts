import type { State } from '../state.ts';
import { openTasks, takesMember } from '../tasks/queries.ts';
import type { Task } from '../tasks/record.ts';
import type { Team } from './record.ts';

const TASKS_SHOWN = 30;
const CHECKS = { passed: 'check passed', unchecked: 'not checked', failed: 'check fails' };

/** The team as a model reads it. Its length is bounded, however old or busy the team is. */
export function boardText(state: State, team: Team): string {
  const tasks = openTasks(state, team.id);
  // Those under way first, so that a long queue hides none of them.
  const shown = [...tasks]
    .sort((a, b) => Number(a.state.kind === 'queued') - Number(b.state.kind === 'queued'))
    .slice(0, TASKS_SHOWN);
  return [
    'Members:',
    ...team.members.map(({ name, role }) => {
      const task = tasks.find((candidate) => candidate.member === name && takesMember(candidate));
      if (name === team.reviewer && !task) return `- ${name}: reviews all finished work unasked, and takes no tasks`;
      return `- ${name}${role ? ` (${role})` : ''}: ${task ? `on #${task.number}` : 'free'}`;
    }),
    tasks.length > 0 ? 'Open tasks:' : 'No open tasks.',
    ...shown.map(describeTask),
    ...(tasks.length > shown.length ? [`- and ${tasks.length - shown.length} more`] : []),
    ...(team.recent.length > 0 ? ['Finished lately:'] : []),
    ...team.recent.map(describeFinished),
  ].join('\n');
}

function describeFinished({ number, state, member, title, summary, check, unmerged }: Team['recent'][number]): string {
  return entry(
    number,
    [state, member, check && CHECKS[check], unmerged ? 'not merged yet' : undefined],
    title,
    summary,
  );
}

function describeTask({ number, state, member, title, after, progress, report }: Task): string {
  const waitsFor = after
    .filter(({ status }) => status === 'pending')
    .map((predecessor) => `after #${predecessor.number}`);
  return entry(
    number,
    [state.kind, member, ...waitsFor],
    title,
    state.kind === 'blocked' || state.kind === 'failing' ? report?.summary.slice(0, 300) : progress.latest,
  );
}

function entry(number: number, facts: (string | undefined)[], title: string, words: string | undefined): string {
  return `- #${number} [${facts.filter(Boolean).join(', ')}] ${title}${words ? ` Its member said: ${JSON.stringify(words)}` : ''}`;
}
