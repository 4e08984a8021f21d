import { localTime, spendToday } from '../../../core/budget/record.ts';
import { inboxOf } from '../../../core/inbox/entries.ts';
import type { Entry } from '../../../core/inbox/record.ts';
import { mayBeNoNews } from '../../../core/outcomes/record.ts';
import { headline } from '../../../core/parse-input.ts';
import type { JobOf } from '../../../core/ports.ts';
import type { State } from '../../../core/state.ts';
import { boardText } from '../../../core/teams/board-text.ts';
import type { Team } from '../../../core/teams/record.ts';
import type { JobFolders } from '../../../system/paths.ts';
import { listAttachments, paragraphs, quote } from '../../claude/prompt-text.ts';

const REPORTS_LENGTH = 12_000;
const ENTRIES_SHOWN = 30;

/** The kinds of entry whose names do not say what they wait for. */
const NEEDS: Partial<Record<Entry['kind'], string>> = {
  result: 'unmerged result',
  failing: 'result that fails its check',
  disputed: 'result that its reviewer disputes',
  refused: 'result whose merge was refused',
  held: 'work held until the model answers again',
};

export function summarySituation({ team, outcome }: JobOf<'summarise'>): string {
  const share = Math.floor(REPORTS_LENGTH / outcome.reports.length);
  const reports = outcome.reports.map(
    ({ number, title, member, summary }) => `#${number} ${title} (${member}): ${headline(summary, share)}`,
  );
  return paragraphs(
    outcome.kind === 'plan' && `The goal: ${outcome.title}`,
    outcome.kind === 'batch' && `${outcome.count} tasks ran side by side. Say what they add up to.`,
    quote('data', reports.join('\n')),
    outcome.cancelled.length > 0 &&
      `Cancelled, so not done: ${outcome.cancelled.map((number) => `#${number}`).join(', ')}.`,
    outcome.verdict?.failure && 'The check fails on this work, whatever the report says. Do not say that it passes.',
    mayBeNoNews(outcome) &&
      'This was a scheduled run that changed nothing. If its report only says that all is well or that there was nothing to do, reply only: NO NEWS',
    outcome.review?.verdict === 'changes' &&
      'Its reviewer disputes it, whatever the report says. Do not say that it is ready.',
    languageOf(team),
  );
}

export function digestSituation({ team, task }: JobOf<'digest'>): string {
  return paragraphs(`The task: ${task.title}`, quote('data', task.progress.notes.join('\n')), languageOf(team));
}

export function questionSituation({ team, task, decision: { topic } }: JobOf<'answer'>): string {
  const asked = topic.kind === 'question' ? [topic.question, ...topic.options.map((option) => `- ${option}`)] : [];
  return paragraphs(
    aboutTeam(team),
    ...team.answers.map(
      ({ question, answer }) => `A member once asked:\n${quote('data', question)}\nThe user answered: ${answer}`,
    ),
    `The task:\n${quote('task', task.brief)}`,
    ...task.conversation.history.map(
      ({ body }) => body.kind === 'user' && `The user added: ${headline(body.text, 1000)}`,
    ),
    `${task.member} asks:\n${quote('data', asked.join('\n'))}`,
  );
}

export function scheduleSituation({ schedule, team }: JobOf<'read-schedule'>, now: number): string {
  const [first = '', ...corrections] = schedule.when;
  return paragraphs(
    `It is now ${localTime(now).toString({ smallestUnit: 'minute' })}.`,
    quote('when', first),
    ...corrections.map((text) => `The user corrected that:\n${quote('when', text)}`),
    languageOf(team),
  );
}

export function planSituation({ team, plan }: JobOf<'plan'>, state: State, folders: JobFolders): string {
  return paragraphs(
    aboutTeam(team),
    quote('data', boardText(state, team)),
    `The goal:\n${quote('goal', plan.goal)}`,
    listAttachments(folders, plan.files),
    plan.tasks.length > 0 && `Your last proposal:\n${JSON.stringify(plan.tasks)}`,
    ...plan.feedback.map((feedback) => `The user asked for a change:\n${quote('user_message', feedback)}`),
    languageOf(team),
  );
}

export function talkSituation({ team, talk }: JobOf<'talk'>, state: State, folders: JobFolders, now: number): string {
  const { spentUsd, budgetUsd } = spendToday(team, now);
  return paragraphs(
    aboutTeam(team),
    `Spent today: $${spentUsd.toFixed(2)} of $${budgetUsd.toFixed(2)}.${team.paused ? ' The team is paused.' : ''}`,
    quote('data', `${boardText(state, team)}\n${inboxText(state)}`),
    ...team.talkHistory.map(({ user, lead }) => `Earlier, the user: ${user}\nYou: ${lead}`),
    talk.about &&
      `The user replies to the result of a finished plan. To have it changed, propose \`say\` to the task that it concerns, which reopens. Its tasks:\n${quote('data', talk.about.map(({ number, title }) => `#${number} ${title}`).join('\n'))}`,
    `The user now:\n${quote('user_message', talk.text)}`,
    listAttachments(folders, talk.files),
    languageOf(team),
  );
}

/** As `/team inbox` lists it. */
function inboxText(state: State): string {
  const entries = inboxOf(state);
  const lines = entries
    .slice(0, ENTRIES_SHOWN)
    .map(({ team, tasks, kind, subject }) =>
      [
        '-',
        team.name,
        ...tasks.slice(0, ENTRIES_SHOWN).map((number) => `#${number}`),
        NEEDS[kind] ?? kind,
        subject && JSON.stringify(subject),
      ]
        .filter(Boolean)
        .join(' '),
    );
  return [`Waiting for the user in /team inbox, in all teams: ${entries.length}`, ...lines].join('\n');
}

function aboutTeam({ name, description, project, check, notes }: Team): string {
  return [
    `The team: ${name}${project ? `, on the project ${project.name}` : ''}.`,
    description && `Its purpose: ${description}`,
    check && `Its check: ${check}`,
    ...notes.map(({ text }) => `The user's note: ${text}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function languageOf({ language }: Team): string {
  return `Write in ${language === 'zh' ? 'Simplified Chinese' : 'English'}.`;
}
