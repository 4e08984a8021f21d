import type { FromUser, Words } from '../values.ts';
import type { Choice } from './record.ts';

export type DecisionEvent =
  /** A tap on a decision's card. `option` is the index of an answer; `text` and `files` come from a form. */
  | (FromUser & { type: 'decide'; decision: string; choice: Choice; option?: number } & Partial<Words>)
  | { type: 'remind'; decision: string }
  /** With no `text`, the lead could not or would not answer, and the user is asked. */
  | { type: 'lead-answered'; decision: string; text?: string };
