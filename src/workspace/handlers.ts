import type { Handlers } from '../core/ports.ts';
import type { WorkspaceContext } from './context.ts';
import { check } from './jobs/check.ts';
import { cloneForPlan } from './jobs/clone-for-plan.ts';
import { close } from './jobs/close.ts';
import { combine } from './jobs/combine.ts';
import { land } from './jobs/land.ts';
import { openPullRequest } from './jobs/open-pr.ts';
import { prepare } from './jobs/prepare.ts';
import { release } from './jobs/release.ts';

export type WorkspaceHandlers = Handlers<
  'prepare' | 'check' | 'release' | 'combine' | 'land' | 'open-pr' | 'clone-for-plan' | 'close'
>;

export function createWorkspaceHandlers(context: WorkspaceContext): WorkspaceHandlers {
  return {
    prepare: prepare.bind(undefined, context),
    check: check.bind(undefined, context),
    release: release.bind(undefined, context),
    combine: combine.bind(undefined, context),
    land: land.bind(undefined, context),
    'open-pr': openPullRequest.bind(undefined, context),
    'clone-for-plan': cloneForPlan.bind(undefined, context),
    close: close.bind(undefined, context),
  };
}
