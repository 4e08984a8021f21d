import type { Resolution } from './decisions/record.ts';
import type { LimitName } from './limits.ts';
import type { TaskStateKind } from './tasks/record.ts';
import type { ModelTrouble, PermissionMode } from './values.ts';

/** Why a folder cannot be a team's project. */
export type ProjectRefusal =
  | { code: 'projects-unset' }
  | { code: 'unknown-project'; name: string; known: string[] }
  | { code: 'project-outside'; name: string }
  | { code: 'not-a-repository'; name: string }
  | { code: 'no-commit'; name: string }
  | { code: 'no-base'; name: string }
  | { code: 'unknown-branch'; branch: string; known: string[] }
  | { code: 'bad-copy'; path: string }
  | { code: 'project-unusable'; name: string; detail: string };

/** Why the bot said no. A refused event changes nothing. */
export type Refusal =
  | ProjectRefusal
  | { code: 'over-limit'; limit: LimitName }
  | { code: 'empty-text' }
  | { code: 'unsafe-name'; name: string }
  | { code: 'duplicate-team'; name: string }
  | { code: 'duplicate-member'; name: string }
  | { code: 'no-team'; known: string[] }
  | { code: 'ambiguous-team'; known: string[] }
  | { code: 'unknown-team'; name: string; known: string[] }
  | { code: 'team-deleted' }
  | { code: 'team-closing' }
  | { code: 'unknown-member'; name: string; known: string[] }
  | { code: 'unclear-role'; name: string; role: string; next: string }
  | { code: 'unknown-machine'; name: string; known: string[] }
  | { code: 'last-member' }
  | { code: 'only-reviewer'; name: string }
  | { code: 'no-uncommitted' }
  | { code: 'checkout-elsewhere'; base: string }
  | { code: 'member-idle'; name: string }
  | { code: 'unknown-task'; typed: string }
  | { code: 'wrong-state'; number: number; state: TaskStateKind }
  | { code: 'mode-too-loose'; loosest: PermissionMode }
  | { code: 'bad-port' | 'bad-variable'; typed: string }
  | { code: 'unknown-folder'; typed: string }
  | { code: 'closed-folder'; typed: string; holds: 'bot' | 'credentials' | 'sockets' }
  | { code: 'unset-variable' | 'closed-variable'; name: string }
  | { code: 'bad-budget' }
  | { code: 'bad-cron'; cron: string; detail: string }
  | { code: 'never-due'; cron: string }
  | { code: 'bad-model'; model: string }
  | { code: 'needs-project' }
  | { code: 'over-budget' }
  | { code: 'not-paused' }
  | { code: 'already-decided'; resolution: Resolution }
  | { code: 'already-merging' | 'outcome-replaced' }
  | { code: 'already-opening' }
  /** The button or modal is malformed, or what it names is gone. */
  | { code: 'stale-button' }
  | { code: 'not-stored'; detail: string };

/** What went wrong on the machine: in a repository, in a call to the lead, in the store, or on the way to Discord. */
export type Fault =
  | { code: 'project-gone' | 'copy-missing' | 'copy-behind-link' | 'changes-filter'; path: string }
  | { code: 'base-gone' | 'unrelated-history'; base: string }
  | { code: 'branch-moved'; branch: string }
  | { code: 'workspace-gone' | 'no-remote' | 'no-plan' | 'no-verdict' }
  | { code: 'checked-out'; branch: string; path: string }
  | { code: 'too-slow'; seconds: number }
  | { code: 'model-unavailable'; trouble: ModelTrouble; detail: string }
  | { code: 'store-in-use' | 'store-foreign'; path: string }
  | { code: 'store-unwritable' | 'store-damaged'; path: string; detail: string }
  | { code: 'store-newer'; path: string; format: number; readable: number }
  | { code: 'discord-token' | 'discord-intent' }
  | { code: 'discord-unreachable' | 'discord-refused'; apiUrl: string; detail: string }
  | { code: 'discord-closed'; closeCode: number }
  | { code: 'unknown-command' | 'unreadable-message' | 'not-a-text-channel' }
  | { code: 'link-unreadable'; number: number; detail: string }
  | { code: 'download-failed'; name: string }
  | { code: 'missing-permissions'; permissions: DiscordPermission[] };

export type DiscordPermission =
  | 'ViewChannel'
  | 'SendMessages'
  | 'EmbedLinks'
  | 'AttachFiles'
  | 'ReadMessageHistory'
  | 'CreatePublicThreads'
  | 'SendMessagesInThreads';

export type Problem = Refusal | Fault;

/** An error that the user can put right. It holds facts only: `describeError` words them in the reader's language. */
export class UserError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, cause?: unknown) {
    super(JSON.stringify(problem), { cause });
    this.problem = problem;
  }
}

export function refuse(problem: Problem): never {
  throw new UserError(problem);
}

/** The problem behind an error, if it has this code. */
export function problemOf<Code extends Problem['code']>(
  error: unknown,
  code: Code,
): (Problem & { code: Code }) | undefined {
  return error instanceof UserError && error.problem.code === code
    ? (error.problem as Problem & { code: Code })
    : undefined;
}
