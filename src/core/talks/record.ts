import { z } from 'zod';
import { titledTask } from '../teams/record.ts';
import { storedFile, user } from '../values.ts';

/** A message to the lead that it has yet to answer. */
export const talk = z.object({
  id: z.string(),
  team: z.string(),
  text: z.string(),
  files: z.array(storedFile),
  by: user,
  /** It replies to the result of these tasks. */
  about: z.array(titledTask).optional(),
});

export type Talk = z.infer<typeof talk>;

/** What the lead may suggest in conversation. None of it happens without a tap. */
export const proposal = z.discriminatedUnion('do', [
  z.object({ do: z.literal('assign'), text: z.string(), member: z.string().optional() }),
  z.object({ do: z.literal('plan'), text: z.string() }),
  z.object({ do: z.literal('say'), task: z.number(), text: z.string() }),
  z.object({ do: z.enum(['cancel', 'retry']), task: z.number() }),
  z.object({ do: z.enum(['pause', 'resume']) }),
]);

export type Proposal = z.infer<typeof proposal>;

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
