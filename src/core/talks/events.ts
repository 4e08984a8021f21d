import type { Proposal } from './record.ts';

/** A talk starts with `say`, or with a reply to the lead's card. With no `text`, the lead's call failed. */
export interface TalkEvent {
  type: 'lead-replied';
  talk: string;
  text?: string;
  failure?: string;
  /** What the lead was told to remember. */
  notes: string[];
  proposals: Proposal[];
}
