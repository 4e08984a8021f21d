import type { RunReport } from '../runs/events.ts';
import type { Changes, CheckFailure, FromUser, Signature, Verdict, Words } from '../values.ts';

type Command =
  | ({ type: 'assign'; team: string; member?: string; after: number[]; planFirst: boolean } & Words)
  /** To a member's current task or, with no member, to the lead. */
  | ({ type: 'say'; team: string; member?: string } & Words)
  | ({ type: 'message'; task: string } & Words)
  | { type: 'cancel' | 'retry'; task: string };

/** What the jobs on a task's clone have to say. */
export type WorkspaceReport =
  | { type: 'prepared'; branch: string; conflicts: string[] }
  | { type: 'setup-needs-host'; host: string }
  | { type: 'checked'; verdict: Verdict; changes: Changes }
  | ({ type: 'check-failed' } & CheckFailure)
  /** `saved`: the task's branch holds work. `kept`: why the clone could not be saved, and where it is. */
  | { type: 'released'; saved: boolean; kept?: string }
  | { type: 'job-failed'; detail: string };

export type TaskEvent = (FromUser & Command) | (Signature & WorkspaceReport);

/** An event from one of a task's jobs. What it does depends on the task's state. */
export type SignedEvent = Signature & (WorkspaceReport | RunReport);
