import { type Problem, UserError } from '../core/errors.ts';
import type { Language } from '../core/values.ts';
import { messageOf } from '../system/errors.ts';
import { cards as enCards } from './en/cards.ts';
import { commands as enCommands } from './en/commands.ts';
import { decisions as enDecisions } from './en/decisions.ts';
import { diff as enDiff } from './en/diff.ts';
import { faults as enFaults } from './en/faults.ts';
import { inbox as enInbox } from './en/inbox.ts';
import { messages as enMessages } from './en/messages.ts';
import { outcomes as enOutcomes } from './en/outcomes.ts';
import { pullRequests as enPullRequests } from './en/pull-requests.ts';
import { refusals as enRefusals } from './en/refusals.ts';
import { replies as enReplies } from './en/replies.ts';
import { schedules as enSchedules } from './en/schedules.ts';
import { terminal as enTerminal } from './en/terminal.ts';
import { phrase } from './phrasing.ts';
import { cards } from './zh/cards.ts';
import { commands } from './zh/commands.ts';
import { decisions } from './zh/decisions.ts';
import { diff } from './zh/diff.ts';
import { faults } from './zh/faults.ts';
import { inbox } from './zh/inbox.ts';
import { messages } from './zh/messages.ts';
import { outcomes } from './zh/outcomes.ts';
import { pullRequests } from './zh/pull-requests.ts';
import { refusals } from './zh/refusals.ts';
import { replies } from './zh/replies.ts';
import { schedules } from './zh/schedules.ts';
import { terminal } from './zh/terminal.ts';

const en = {
  cards: enCards,
  commands: enCommands,
  decisions: enDecisions,
  diff: enDiff,
  faults: enFaults,
  inbox: enInbox,
  messages: enMessages,
  outcomes: enOutcomes,
  pullRequests: enPullRequests,
  schedules: enSchedules,
  refusals: enRefusals,
  replies: enReplies,
};

/**
 * Every sentence that the bot says in Discord. The type comes from English, so a missing translation does not compile.
 * Write plain text, not Markdown: each sentence is escaped as a whole, because it may contain a user's text.
 */
export type Wording = typeof en;

export const WORDING: Record<Language, Wording> = {
  en,
  zh: {
    cards,
    commands,
    decisions,
    diff,
    faults,
    inbox,
    messages,
    outcomes,
    pullRequests,
    refusals,
    replies,
    schedules,
  },
};

/** Every sentence of the `teamlead` command. */
export const TERMINAL: Record<Language, typeof enTerminal> = { en: enTerminal, zh: terminal };

export function languageOfLocale(locale: string): Language {
  return locale.startsWith('zh') ? 'zh' : 'en';
}

export function describeProblem(problem: Problem, t: Wording): string {
  return phrase<Problem, 'code'>({ ...t.refusals, ...t.faults }, 'code', problem);
}

/** Translates a `UserError`. Any other error, such as one from git, keeps its own message. */
export function describeError(error: unknown, language: Language): string {
  return error instanceof UserError ? describeProblem(error.problem, WORDING[language]) : messageOf(error);
}
