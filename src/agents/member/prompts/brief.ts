import type { Predecessor, Task } from '../../../core/tasks/record.ts';
import type { Member, Team } from '../../../core/teams/record.ts';
import type { JobFolders } from '../../../system/paths.ts';
import { listAttachments } from '../../claude/attachments.ts';
import { paragraphs, quote } from '../../claude/quote.ts';
import { wordMessage } from './messages.ts';

const PLAN_FIRST =
  'The user wants to approve your plan before any edit. The workspace is read-only until then: study it, then call `propose` with a plan short enough for a phone.';

/** The first message of a task's conversation. */
export function briefOf(team: Team, task: Task, folders: JobFolders, isSetupLeftToMember: boolean): string {
  const self = team.members.find(({ name }) => name === task.member);
  const teammates = team.members.filter((member) => member !== self);
  return paragraphs(
    [
      `You are ${self && introduce(self)} on the team ${team.name}.`,
      team.description && `Its purpose: ${team.description}`,
      teammates.length > 0 && `Teammates: ${teammates.map(introduce).join(', ')}.`,
      team.check && `The team's check: ${team.check}`,
      team.setup && isSetupLeftToMember && `Run this first to set the workspace up: ${team.setup}`,
      team.language === 'zh' && 'Write reports and questions in Simplified Chinese.',
    ]
      .filter(Boolean)
      .join('\n'),
    team.notes.length > 0 && `The user's standing notes:\n${team.notes.map(({ text }) => `- ${text}`).join('\n')}`,
    ...task.after.map(handoverOf),
    `Your task, #${task.number}:\n${quote('task', task.brief)}`,
    listAttachments(folders, task.files),
    task.attempt > FIRST_RUN &&
      'The workspace may hold earlier work on this task: look at git status and git log first.',
    ...task.conversation.history.map((message) => wordMessage(message, folders)),
    task.planFirst && PLAN_FIRST,
  );
}

/** A task's first job prepares its clone, and its second is the member's first run. */
const FIRST_RUN = 2;

function introduce({ name, role }: Member): string {
  return role ? `${name} (${role})` : name;
}

function handoverOf({ number, title, summary, status, commit }: Predecessor): string {
  const name = `Task #${number} (${title})`;
  if (!summary) return `${name} was to come first, but was cancelled. The user said to go ahead without it.`;
  const ending = status === 'passed' ? 'is done' : 'did not pass its check, but the user said to go ahead';
  return `${name} ${ending}.${commit ? ' Its work is in your clone.' : ''} Its member reported:\n${quote('report', summary)}`;
}
