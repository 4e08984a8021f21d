import { z } from 'zod';
import { action, storedFile } from './values.ts';

const body = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('user'), text: z.string(), files: z.array(storedFile) }),
  z.object({ kind: z.literal('teammate'), from: z.string(), text: z.string() }),
  z.object({ kind: z.literal('answer'), question: z.string(), text: z.string(), byLead: z.boolean() }),
  z.object({ kind: z.literal('approved'), action }),
  z.object({ kind: z.literal('denied'), action, note: z.string().optional() }),
  z.object({ kind: z.literal('plan-approved') }),
  z.object({ kind: z.literal('plan-declined'), note: z.string() }),
  z.object({ kind: z.literal('wait-ended'), command: z.string(), timedOut: z.boolean(), output: z.string() }),
  z.object({ kind: z.literal('wait-stopped'), command: z.string() }),
  z.object({ kind: z.literal('check-failed'), command: z.string(), output: z.string() }),
  z.object({ kind: z.literal('conflicts'), files: z.array(z.string()) }),
  z.object({ kind: z.literal('merge-returned'), into: z.string() }),
  z.object({ kind: z.literal('cut-off'), action }),
  z.object({ kind: z.literal('retry') }),
  z.object({ kind: z.literal('remind') }),
  z.object({ kind: z.literal('wrap-up') }),
]);
export type MessageBody = z.infer<typeof body>;

/** Something a member has yet to read. One that settles a decision carries that decision's id as its own. */
export const message = z.object({ id: z.string(), body });
export type Message = z.infer<typeof message>;
