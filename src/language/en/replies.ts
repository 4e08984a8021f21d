import type { Delay } from '../../team/events.ts';
import { listOf } from '../phrasing.ts';

export const replies = {
  notAllowed: 'You are not allowed to use this bot.',
  unexpected: "Something went wrong. Try again; if it keeps happening, the bot's log has the cause.",
  unknownCommand: 'That command is out of date. Reload Discord, then try again.',
  downloadFailed: (name: string) => `${name} could not be downloaded, so nothing was passed on. Send it again.`,
  unreadable:
    'I cannot read that message. Tap Reply on a card or mention me; or switch on Message Content Intent in the Developer Portal and restart me.',
  notATextChannel: 'I cannot open threads here. Use a text channel of a server.',
  missingPermissions: (names: string[]) =>
    `I lack these permissions here: ${listOf(names)}. Grant them in the channel's settings, or use another channel.`,
  permissions: {
    ViewChannel: 'View Channel',
    SendMessages: 'Send Messages',
    EmbedLinks: 'Embed Links',
    AttachFiles: 'Attach Files',
    ReadMessageHistory: 'Read Message History',
    CreatePublicThreads: 'Create Public Threads',
    SendMessagesInThreads: 'Send Messages in Threads',
  },

  created: (team: string) => `Team ${team} is ready. Give it work with /team assign or /team plan.`,
  assigned: (number: number, member?: string) => (member ? `#${number} goes to ${member}.` : `#${number} is accepted.`),
  delays: {
    predecessors: 'It starts when the tasks before it are done.',
    'member-busy': 'It is queued until a member is free for it.',
    'no-slot': 'It is queued until a running task ends.',
    paused: 'It is queued while the team is paused.',
    'model-trouble': 'It is queued until the model answers again.',
  } satisfies Record<Delay, string>,
  planning: 'The lead is working out a plan. It will ask you before anything starts.',
  toLead: 'Passed to the lead.',
  relayed: (number: number, member?: string) => `Passed to ${member ? `${member} on ` : ''}#${number}.`,
  decideFirst: 'The task waits for a decision, and goes on with this afterwards. /team status links to the decision.',
  reopened: (number: number) => `#${number} goes back to work with your message.`,
  cancelled: (number: number) => `#${number} is cancelled.`,
  retried: (number: number) => `#${number} goes back to work.`,
  paused: (team: string) => `${team} is paused. /team resume carries on.`,
  resumed: (team: string) => `${team} is back at work.`,
  added: (member: string, team: string) => `${member} joined ${team}.`,
  removed: (member: string, team: string) => `${member} left ${team}. Any task it had goes back to the queue.`,
  deleting: (team: string) => `Deleting ${team}. A closing summary follows.`,
  wrappingUp: (members: string[]) => `Asked to wrap up: ${listOf(members)}.`,
  details: 'The whole report is in',
  emptyLog: (member: string) => `The log of ${member} is empty.`,

  form: { text: 'Your message', files: 'Files' },
  status: { decisions: 'Waiting for you' },
  settings: {
    title: (team: string) => `Settings of ${team}`,
    label: (option: string) => `${option}: `,
    unset: 'none',
    defaultModel: 'default',
    perDay: (amount: string) => `${amount} a day`,
    standing: 'Standing approvals and notes',
    nothingStanding: 'No standing approvals or notes.',
    remove: 'Remove one…',
    page: (page: number, pages: number) => `Page ${page} of ${pages}`,
  },
};
