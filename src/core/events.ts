import type { BotEvent } from './bot/record.ts';
import type { BudgetEvent } from './budget/record.ts';
import type { CheckEvent } from './checks/record.ts';
import type { DecisionEvent } from './decisions/record.ts';
import type { InboxEvent } from './inbox/record.ts';
import type { MachineEvent } from './machines/record.ts';
import type { MergeEvent } from './merges/record.ts';
import type { OutcomeEvent } from './outcomes/record.ts';
import type { PlanEvent } from './plans/record.ts';
import type { PostEvent } from './posts/record.ts';
import type { PullRequestEvent } from './pull-requests/record.ts';
import type { ReviewEvent } from './reviews/record.ts';
import type { RunEvent } from './runs/record.ts';
import type { ScheduleEvent } from './schedules/record.ts';
import type { TalkEvent } from './talks/record.ts';
import type { TaskEvent, TaskStateKind } from './tasks/record.ts';
import type { TeamEvent } from './teams/record.ts';
import type { FromUser } from './values.ts';

/** Everything that can happen. In an event, `team`, `task`, `decision` and the like are the ids of records. */
export type Event =
  | BotEvent
  | MachineEvent
  | TeamEvent
  | BudgetEvent
  | CheckEvent
  | TaskEvent
  | RunEvent
  | DecisionEvent
  | ReviewEvent
  | OutcomeEvent
  | MergeEvent
  | PullRequestEvent
  | ScheduleEvent
  | PlanEvent
  | TalkEvent
  | InboxEvent
  | PostEvent;

export type UserEvent = Extract<Event, FromUser>;

export type EventOf<Type extends Event['type']> = Event & { type: Type };

/** Why accepted work has not started yet. */
export type Delay =
  | 'predecessors'
  | 'member-busy'
  | 'no-slot'
  | 'machine-away'
  | 'no-machine'
  | 'paused'
  | 'over-budget'
  | 'model-trouble';

/** The answer to an event that was stored. A refusal is thrown instead, as `UserError`. */
export type Receipt =
  | { kind: 'ok' }
  /** Stale or repeated, so dropped. */
  | { kind: 'ignored' }
  | { kind: 'team'; team: string }
  | { kind: 'assigned'; team: string; number: number; member?: string; delay?: Delay }
  /**
   * `state` is the task's before the message; a finished or blocked one goes back to work. `lapsed`: an approval that had
   * not been used no longer holds.
   */
  | {
      kind: 'relayed';
      team: string;
      number: number;
      member?: string;
      state: TaskStateKind;
      lapsed?: boolean;
      delay?: Delay;
    }
  | { kind: 'retried'; team: string; number: number; delay?: Delay }
  /** `decided`: with a choice that lets work go on. */
  | { kind: 'planning' | 'decided' | 'resumed'; team: string; delay?: Delay }
  | { kind: 'to-lead' }
  | { kind: 'scheduled'; schedule: string }
  /** `inWait`: a remote job that the task was waiting for may still be running. */
  | { kind: 'cancelled'; number: number; inWait: boolean }
  | { kind: 'closing'; name: string; wrappingUp: string[]; inWait: number[] }
  | { kind: 'details'; channelId: string }
  /** **Merge** was tapped on work that needs **Merge anyway**, so nothing was merged. */
  | { kind: 'check-fails' }
  | { kind: 'allowed' }
  | { kind: 'asking'; decision: string }
  /** A final report was not taken, because the member has yet to read something from the user. */
  | { kind: 'unread' }
  | { kind: 'sent'; to: string; delivery: 'next-step' | 'next-brief' }
  /** The member has used up its messages to teammates. */
  | { kind: 'not-sent' };
