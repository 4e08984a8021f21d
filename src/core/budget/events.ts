import type { FromUser } from '../values.ts';

export type BudgetEvent =
  | (FromUser & { type: 'pause' | 'resume'; team: string })
  /** One response of a model. Besides the team, it is charged to the task, plan or outcome that is named. */
  | { type: 'spent'; team: string; task?: string; plan?: string; outcome?: string; usd: number; byLead?: true };
