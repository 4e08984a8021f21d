import type { Host } from './records/bot.ts';
import type { Choice, Proposal } from './records/decision.ts';
import type { MergeObstacle, Outcome } from './records/outcome.ts';
import type { PlannedTask } from './records/plan.ts';
import type { Post } from './records/post.ts';
import type { TaskState } from './records/task.ts';
import type {
  Action,
  Artifact,
  Changes,
  Language,
  ModelTrouble,
  PermissionMode,
  StoredFile,
  User,
  Verdict,
} from './records/values.ts';

/** Where a new team lives, and the language of whoever made it. */
export interface Venue {
  guildId: string;
  channelId: string;
  language: Language;
}

/** `branch` is the one checked out; unset on a detached HEAD. */
export interface Project {
  name: string;
  path: string;
  branch?: string;
}

/** A field left out stays as it is; an empty one is cleared. */
export interface SettingsChange {
  check?: string;
  setup?: string;
  copy?: string[];
  base?: string;
  /** `base` is only what is checked out now, so the project is to have none of its own. */
  forgetsBase?: true;
  budgetUsd?: number;
  permissions?: PermissionMode;
  model?: string;
  language?: Language;
}

type Words = { text: string; files: StoredFile[] };

/** What an allowed user does. Names and text are as typed; `team`, `task`, `decision` and `outcome` are ids. */
export type UserEvent = {
  by: User;
  /** The Discord message that this came from, so that it is handled once. */
  source?: { channelId: string; messageId: string };
} & (
  | {
      type: 'create';
      venue: Venue;
      name: string;
      members?: string;
      description?: string;
      project?: Project;
      settings: SettingsChange;
    }
  | ({ type: 'assign'; team: string; member?: string; after: number[]; planFirst: boolean } & Words)
  | ({ type: 'run'; venue: Venue; project?: Project } & Words)
  | ({ type: 'plan'; team: string } & Words)
  /** To a member's current task or, with no member, to the lead. */
  | ({ type: 'say'; team: string; member?: string } & Words)
  | ({ type: 'message'; task: string } & Words)
  | { type: 'cancel' | 'retry'; task: string }
  | { type: 'pause' | 'resume'; team: string }
  | { type: 'add'; team: string; member: string; role?: string; model?: string }
  | { type: 'remove'; team: string; member: string }
  | { type: 'configure'; team: string; settings: SettingsChange }
  /** Removes a standing approval or a note, by its id. */
  | { type: 'forget'; team: string; item: string }
  | { type: 'delete'; team: string; force: boolean }
  | { type: 'decide'; decision: string; choice: Choice; option?: number; text?: string; files?: StoredFile[] }
  | { type: 'details' | 'merge' | 'open-pr'; outcome: string }
);

export type ReportStatus = 'progress' | 'done' | 'blocked' | 'failed';
type CheckFailure = { command: string; output: string };

/** What a job says about its task. It is dropped unless `attempt` is the task's current one. */
export type TaskEvent = { task: string; attempt: number } & (
  | { type: 'prepared'; branch: string; conflicts: string[] }
  | { type: 'setup-needs-host'; host: string }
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
  /** The model's API turned the conversation down. */
  | { type: 'conversation-refused'; detail: string }
  | { type: 'model-failed'; cause: ModelTrouble; detail: string; retryAt?: number }
  | { type: 'park' }
  | { type: 'checked'; verdict: Verdict; changes: Changes }
  | ({ type: 'check-failed' } & CheckFailure)
  /** `saved`: the task's branch holds work. `kept`: why the clone could not be saved, and where it is. */
  | { type: 'released'; saved: boolean; kept?: string }
  | { type: 'job-failed'; detail: string }
);

export type MergeEvent = { merge: string; attempt: number } & (
  | { type: 'combined'; verdict: Verdict; changes: Changes }
  | { type: 'merge-conflicted' }
  | ({ type: 'merge-check-failed' } & CheckFailure)
  | { type: 'merge-needs-consent' }
  | { type: 'landed' }
  | { type: 'tip-moved' }
  | { type: 'merge-refused'; obstacle: MergeObstacle }
);

/** In `plan-cloned`, `branch` is a free name for the plan's tasks to gather on. */
export type PlanEvent = { plan: string; attempt: number } & (
  | { type: 'plan-cloned'; branch: string }
  | { type: 'planned'; tasks: PlannedTask[] }
  | { type: 'planning-failed'; detail: string }
);

export type BotEvent =
  | { type: 'started'; host: Host }
  /** Nothing happened but time, which may let a queued task start. */
  | { type: 'tick' }
  | { type: 'spent'; team: string; task?: string; plan?: string; outcome?: string; usd: number; byLead?: true }
  | { type: 'remind'; decision: string }
  | { type: 'offer-force'; team: string }
  | { type: 'team-closed'; team: string; branches: string[]; repository?: string }
  // In the lead's events, no `text` means that it could not or would not answer.
  | { type: 'summarised'; outcome: string; text?: string }
  | { type: 'digested'; task: string; covered: string[]; text?: string }
  | { type: 'lead-answered'; decision: string; text?: string }
  | { type: 'lead-replied'; talk: string; text?: string; failure?: string; notes: string[]; proposals: Proposal[] }
  | { type: 'pr-ended'; outcome: string; result: Exclude<NonNullable<Outcome['pullRequest']>, { status: 'opening' }> }
  | { type: 'script-posted'; team: string; text: string; files: StoredFile[] }
  | { type: 'guild-joined'; venue: Venue }
  | { type: 'post-sending'; post: string }
  /** An opener has its message, and is about to get its thread. */
  | { type: 'post-placed'; post: string; message: NonNullable<Post['message']> }
  /** With no `message`, the post could not be delivered anywhere. An opener also gives its thread, if it has one. */
  | { type: 'post-shown'; post: string; revision: number; message?: Post['message']; threadId?: string }
  /** A card's message was deleted; it is posted anew if it still matters. */
  | { type: 'post-lost'; post: string }
  | { type: 'caught-up'; channelId: string; messageId: string };

export type Event = UserEvent | TaskEvent | MergeEvent | PlanEvent | BotEvent;
export type EventOf<Type extends Event['type']> = Event & { type: Type };

/** Why accepted work has not started yet. */
export type Delay = 'predecessors' | 'member-busy' | 'no-slot' | 'paused' | 'model-trouble';

/** The answer to an event that was stored. A refusal is thrown instead, as `UserError`. */
export type Receipt =
  | { kind: 'ok' }
  /** Stale or repeated, so dropped. */
  | { kind: 'ignored' }
  | { kind: 'team'; team: string }
  | { kind: 'assigned'; team: string; number: number; member?: string; delay?: Delay }
  /** `state` is the task's before the message; a finished or blocked one goes back to work. */
  | { kind: 'relayed'; number: number; member?: string; state: TaskState }
  /** `watched`: a remote job that the task was waiting for may still be running. */
  | { kind: 'cancelled'; number: number; watched: boolean }
  | { kind: 'closing'; wrappingUp: string[]; watched: number[] }
  | { kind: 'details'; channelId: string }
  | { kind: 'allowed' }
  | { kind: 'asking'; decision: string }
  /** A final report was not taken, because the member has yet to read something from the user. */
  | { kind: 'unread' }
  | { kind: 'sent'; to: string; delivery: 'next-step' | 'next-brief' }
  /** The member has used up its messages to teammates. */
  | { kind: 'not-sent' };
