import type { TaskStateKind } from '../../core/tasks/record.ts';
import type { ModelTrouble } from '../../core/values.ts';
import { counted, dollars, mebibytes, taskNumbers } from '../phrasing.ts';

export const cards = {
  buttons: {
    approve: 'Approve',
    always: 'Always allow',
    deny: 'Deny',
    reply: 'Reply',
    retry: 'Retry',
    cancel: 'Cancel',
    raise: 'Raise budget',
    stop: 'Stop',
    force: 'Force',
    start: 'Start',
    revise: 'Revise',
    confirm: 'Confirm',
    details: 'Details',
    merge: 'Merge',
    diff: 'Diff',
    'open-pr': 'Open PR',
    previous: 'Previous',
    next: 'Next',
  },
  open: 'Open',
  someone: 'A member',
  speaker: (name: string) => `${name}:`,
  lead: 'Lead',

  restAttached: 'Not all of it fits here. The whole is attached.',
  tooLarge: (name: string, bytes: number) => `${name} (${mebibytes(bytes)}) is too large to attach.`,
  notAttached: (name: string) => `${name} could not be attached.`,

  taskStates: {
    queued: 'queued',
    preparing: 'preparing',
    working: 'working',
    asking: 'waiting for a decision',
    executing: 'running what you approved',
    polling: 'waiting for a job',
    checking: 'checking',
    merging: 'merging',
    blocked: 'blocked',
    done: 'done',
    cancelled: 'cancelled',
  } satisfies Record<TaskStateKind, string>,
  after: (numbers: number[]) => `after ${taskNumbers(numbers)}`,
  background: 'In the background:',
  moreJobs: (count: number) => `and ${count} more`,
  started: 'started',
  took: (minutes: number) => (minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`),

  board: {
    idle: 'idle',
    mode: (permissions: string) => `${permissions} mode`,
    states: {
      paused: 'Paused. /team resume carries on.',
      'over-budget': "Paused at today's budget.",
      closing: 'Wrapping up before it is deleted.',
      deleted: 'This team was deleted.',
    },
    warnings: {
      'no-sandbox': "No sandbox on this machine, so commands ask first. The bot's log names the fix.",
      'no-credentials': 'No model credentials were found. Set ANTHROPIC_API_KEY in .env and restart the bot.',
    },
    trouble: {
      limit: 'The model is at its usage limit. Work resumes by itself.',
      outage: 'The model is unreachable. Work resumes by itself.',
      credentials: 'The model credentials are missing or wrong, so work is on hold.',
      credit: 'The model account is out of credit.',
    } satisfies Record<ModelTrouble, string>,
    queued: (count: number) => `${count} queued`,
    blocked: (count: number) => `${count} blocked`,
    done: (count: number) => `${count} done`,
    spend: (spent: number, budget: number) => `${dollars(spent)} of ${dollars(budget)} today`,
  },

  milestones: {
    checkFailed: 'The check failed, so the work went back for a fix:',
    resumed: { crash: 'Resumed after a crash.', restart: 'Resumed after a restart.' },
    mergeReturned: {
      conflict: (into: string) => `The work conflicts with ${into}, so it went back for a fix.`,
      check: (into: string) => `The check fails together with ${into}, so the work went back for a fix.`,
    },
    leadAnswered: 'The lead answered a question.',
    digest: 'So far',
    workSaved: 'The work so far is saved on',
  },

  cutOff: (number: number) => `An action that you approved for #${number} was cut off, and may have run in part`,
  cutOffAdvice: 'It will not run again without a new approval.',
  cloneKept: (number: number) => `The work of #${number} could not be saved to a branch, so its clone was kept`,
  modelTrouble: {
    limit: 'The model is at its usage limit. Work resumes by itself.',
    outage: 'The model is unreachable. Work resumes by itself.',
  },
  nextTry: 'next try',
  leadFailed: 'The lead could not answer. /team status works without it.',
  remembered: (note: string) => `Remembered: ${note}`,
  welcome: {
    title: 'I lead teams of Claude Code agents, and speak up only for a decision or a result.',
    run: 'does one task, with nothing to set up.',
    create: 'makes a team in this channel.',
    plan: 'gives that team a goal to split up and carry out.',
  },
  closed: {
    title: (team: string) => `Team ${team} is deleted`,
    totals: (done: number, usd: number) => `${counted(done, 'task')} done · ${dollars(usd)}`,
    branches: 'Unmerged work is kept on:',
    repository: 'Its work is in',
  },
  stillRunning: (numbers: number[]) => `A remote job that ${taskNumbers(numbers)} waited for may still be running.`,
};
