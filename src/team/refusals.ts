import type { LimitName } from './limits.ts';
import type { Resolution } from './records/decision.ts';
import type { TaskState } from './records/task.ts';
import type { PermissionMode } from './records/values.ts';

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
  | { code: 'last-member' }
  | { code: 'member-idle'; name: string }
  | { code: 'unknown-task'; typed: string }
  | { code: 'wrong-state'; number: number; state: TaskState }
  | { code: 'mode-too-loose'; loosest: PermissionMode }
  | { code: 'bad-budget' }
  | { code: 'bad-model'; model: string }
  | { code: 'needs-project' }
  | { code: 'over-budget' }
  | { code: 'not-paused' }
  | { code: 'already-decided'; resolution: Resolution }
  | { code: 'already-merging' }
  | { code: 'already-opening' }
  /** The button or modal is malformed, or what it names is gone. */
  | { code: 'stale-button' }
  | { code: 'not-stored'; detail: string };

export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(refusal.code);
    this.refusal = refusal;
  }
}

export function refuse(refusal: Refusal): never {
  throw new Refused(refusal);
}
