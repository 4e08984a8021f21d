import type { Event, Receipt } from './events.ts';
import type { Decision } from './records/decision.ts';
import type { Merge, Outcome } from './records/outcome.ts';
import type { Plan, Talk } from './records/plan.ts';
import type { Post } from './records/post.ts';
import type { Task, Watch } from './records/task.ts';
import type { Team } from './records/team.ts';

/** `check` and `setup` run in the sandbox, outside it, or (`forbidden`) not at all without the user's consent. */
export type Confinement = 'sandboxed' | 'unsandboxed' | 'forbidden';

type OnTask = { team: Team; task: Task };
type OnMerge = { team: Team; merge: Merge };

/** A team with no `project` uses the bot's own repository, which these jobs make when it is first needed. */
type WorkspaceJob =
  /**
   * Makes the task's clone ready, at desk `task.id`, and submits `prepared`. A new clone starts from `task.branch` if
   * that was saved before, else from the tip of `team.base`, under a branch name that is not taken. An existing clone
   * keeps its work. Then each `task.after[].commit` and `task.pull` branch that exists is merged in, conflicts left
   * marked for the member; `team.copy` is brought along; and `team.setup` runs once, unless it is `forbidden`.
   */
  | ({ kind: 'prepare'; confinement: Confinement } & OnTask)
  /**
   * Commits what the member left, saves it to `task.branch` in the repository and runs `team.check`, unless there is
   * none or it is `forbidden`. Submits `checked` or `check-failed`. Conflict markers left over count as a failure.
   */
  | ({ kind: 'check'; confinement: Confinement } & OnTask)
  /** Saves a cancelled task's work to its branch, removes a finished task's desk, and submits `released`. */
  | ({ kind: 'release' } & OnTask)
  /**
   * Combines `merge.commit` with the tip of `merge.into` (which starts at the base if it does not exist), at desk
   * `merge.id`, and checks the result unless it is `merge.commit` itself and no `recheck` is due. Keeps the candidate in
   * the repository and submits `combined`, with its changes from the base; or else `merge-conflicted`,
   * `merge-check-failed`, or `merge-needs-consent` if a check is due but `forbidden`.
   */
  | ({ kind: 'combine'; confinement: Confinement } & OnMerge)
  /** Fast-forwards `merge.into` to the candidate. Submits `landed` (also if it had been), `tip-moved` or `merge-refused`. */
  | ({ kind: 'land' } & OnMerge)
  /** Pushes `outcome.work` and opens a pull request. Submits `pr-ended`. */
  | { kind: 'open-pr'; team?: Team; outcome: Outcome }
  /** Clones the base, at desk `plan.id`, for the lead to read. Submits `plan-cloned`. */
  | { kind: 'clone-for-plan'; team: Team; plan: Plan }
  /** Removes the team's cache, and submits `team-closed` with its branches that hold unmerged work. */
  | { kind: 'close'; team: Team };

type MemberJob = ({ kind: 'run' } & OnTask) | ({ kind: 'poll'; watch: Watch } & OnTask);

type LeadJob =
  | { kind: 'summarise'; team: Team; outcome: Outcome }
  | ({ kind: 'digest' } & OnTask)
  | ({ kind: 'answer'; decision: Decision } & OnTask)
  /** Removes the plan's desk when it ends; a restart clones again. */
  | { kind: 'plan'; team: Team; plan: Plan }
  | { kind: 'talk'; team: Team; talk: Talk };

/** Sends or edits the post's message, and submits `post-shown`. */
type DiscordJob = { kind: 'post'; post: Post };

/**
 * Work that the state calls for. It runs until the state stops calling for it, and runs again after a restart, so a
 * handler must be safe to repeat from any point.
 */
export type Job = {
  id: string;
  /** Not before this time. */
  at?: number;
  /** Jobs in one lane never overlap: the next starts when the last one's handler has returned. */
  lane?: string;
} & (WorkspaceJob | MemberJob | LeadJob | DiscordJob | { kind: 'timer'; event: Event });

export type JobOf<Kind extends Job['kind']> = Job & { kind: Kind };

export type Submit = (event: Event) => Promise<Receipt>;

export interface JobContext<J extends Job = Job> {
  /** Resolves once the event is stored, waiting out a store that cannot be written. */
  submit: Submit;
  /** Aborts when the job is no longer called for, as it usually is not once it has submitted its result. */
  signal: AbortSignal;
  /** The job as the newest state describes it. */
  current(): J;
  onChange(listener: (job: J) => void): void;
}

export type Handlers<Kind extends Job['kind'] = Exclude<Job['kind'], 'timer'>> = {
  [K in Kind]: (job: JobOf<K>, context: JobContext<JobOf<K>>) => Promise<void>;
};

export type WorkspaceHandlers = Handlers<WorkspaceJob['kind']>;
export type MemberHandlers = Handlers<MemberJob['kind']>;
export type LeadHandlers = Handlers<LeadJob['kind']>;
export type DiscordHandlers = Handlers<DiscordJob['kind']>;
