import type { Action, Artifact, ModelTrouble, Signature } from '../values.ts';

export type ReportStatus = 'progress' | 'done' | 'blocked' | 'failed';

/** What a member's run, or the polling of its `wait`, has to say. */
export type RunReport =
  | { type: 'opened'; session: string }
  | { type: 'delivered'; messages: string[] }
  | { type: 'stepped'; step: string }
  | { type: 'reported'; status: ReportStatus; summary: string; artifacts: Artifact[] }
  /** Answered `allowed` if a grant or a standing approval covers the action, else `asking`. */
  | { type: 'permission-needed'; action: Action }
  | { type: 'action-ended'; action: Action }
  | { type: 'questioned'; question: string; options: string[] }
  | { type: 'plan-proposed'; plan: string }
  | { type: 'sent'; to: string; text: string }
  | { type: 'wait-started'; command: string; sandboxed: boolean; everyMs: number; timeoutMs: number }
  | { type: 'polled'; succeeded: boolean; output: string; blockedHost?: string }
  /** The member's turn ended with no report. */
  | { type: 'stopped'; lastWords: string }
  | { type: 'crashed'; detail: string }
  | { type: 'conversation-lost' }
  | { type: 'conversation-refused'; detail: string }
  | { type: 'model-failed'; cause: ModelTrouble; detail: string; retryAt?: number }
  /** A decision has been open for so long that the member's process is ended. */
  | { type: 'run-expired' };

export type RunEvent =
  | (Signature & RunReport)
  /** The lead has read the progress notes in `covered`. With no `text`, they held no news or its call failed. */
  | { type: 'digested'; task: string; covered: string[]; text?: string };
