import type { BlockCause, Choice } from '../../core/decisions/record.ts';
import type { Proposal } from '../../core/talks/record.ts';
import type { Action } from '../../core/values.ts';
import { counted, dollars, listOf, type Phrases } from '../phrasing.ts';

export const decisions = {
  asks: (who: string, action: string) => `${who} asks to ${action}`,
  askers: { setup: 'The setup', check: 'The check', merge: 'The check of a merge' },
  actions: {
    command: ({ sandboxed }) => (sandboxed ? 'run' : 'run outside the sandbox'),
    host: () => 'connect to',
    fetch: () => 'fetch',
    write: () => 'write to',
    tool: () => 'use',
  } as Phrases<Action, 'kind'>,
  repeatedly: 'It runs again and again, until it succeeds or time is up.',
  scope: {
    label: 'Always allow, for this team:',
    exact: 'this exact command',
    connections: 'connections to',
    writes: 'writes to',
    inside: 'inside the sandbox',
    outside: 'outside the sandbox',
  },

  question: (who: string) => `${who} asks`,
  planFirst: (who: string) => `${who} has a plan for you to approve`,
  blocked: {
    blocked: (task) => `${task} is blocked`,
    failed: (task) => `${task} failed`,
    silent: (task) => `${task} is blocked: its member stopped without a report`,
    crashed: (task) => `${task} is blocked: its member keeps crashing`,
    check: (task) => `${task} is blocked: the check still fails`,
    conflict: (task) => `${task} is blocked: its work conflicts with the rest`,
    predecessor: (task) => `${task} is blocked: a task that it needs did not finish`,
    chatter: (task) => `${task} is blocked: too many messages between members`,
    'setup-denied': (task) => `${task} is blocked: its setup needs a host that was denied`,
    error: (task) => `${task} is blocked by an error`,
  } as Record<BlockCause, (task: string) => string>,
  needed: (tasks: string) => `It was waiting for ${tasks}.`,
  startAnyway: 'Retry starts it anyway.',
  budget: (team: string, spent: number) => `${team} is paused at its budget: ${dollars(spent)} spent today`,
  budgetChoices: (raise: number) => `Raise budget allows ${dollars(raise)} more today. Stop cancels its tasks.`,
  force: (team: string, members: string[]) => `Deleting ${team} still waits for ${listOf(members)} to wrap up`,
  forceChoice: 'Force ends them now. Their work is kept on branches.',
  plan: (count: number) => `Start this plan of ${counted(count, 'task')}?`,
  planAfter: (steps: number[]) => `after ${steps.join(', ')}`,
  planFailed: 'The lead could not make a plan',
  proposal: 'The lead suggests',
  proposals: {
    assign: ({ member }) => `Assign to ${member ?? 'the first member free'}`,
    plan: () => 'Make a plan',
    say: ({ task }) => `Tell #${task}`,
    cancel: ({ task }) => `Cancel #${task}`,
    retry: ({ task }) => `Retry #${task}`,
    pause: () => 'Pause the team',
    resume: () => 'Resume the team',
  } as Phrases<Proposal, 'do'>,
  model: {
    credentials: 'The model credentials are missing or wrong, so work is on hold',
    credit: 'The model account is out of credit, so work is on hold',
  },
  modelFix: {
    credentials:
      'Set a working ANTHROPIC_API_KEY in .env and restart the bot. If you mended the account instead, tap Retry.',
    credit: 'Add credit, then tap Retry.',
  },

  chosen: {
    approve: (by) => `Approved by ${by}`,
    always: (by) => `Always allowed by ${by}`,
    deny: (by) => `Denied by ${by}`,
    option: (by) => `Answered by ${by}`,
    reply: (by) => `${by} replied`,
    retry: (by) => `Retried by ${by}`,
    cancel: (by) => `Cancelled by ${by}`,
    raise: (by) => `Budget raised by ${by}`,
    stop: (by) => `Stopped by ${by}`,
    force: (by) => `Forced by ${by}`,
    start: (by) => `Started by ${by}`,
    revise: (by) => `Sent back for changes by ${by}`,
    confirm: (by) => `Confirmed by ${by}`,
  } as Record<Choice, (by: string) => string>,
  withdrawn: 'No longer needed',
  reminder: 'Still waiting for you:',
};
