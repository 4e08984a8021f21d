import type { FromUser } from '../values.ts';
import type { Outcome } from './record.ts';

export type OutcomeEvent =
  /** A tap on an outcome's card. */
  | (FromUser & { type: 'details' | 'merge' | 'open-pr'; outcome: string })
  /** With no `text`, the lead's call failed. */
  | { type: 'summarised'; outcome: string; text?: string }
  | { type: 'pr-ended'; outcome: string; result: Exclude<NonNullable<Outcome['pullRequest']>, { status: 'opening' }> };
