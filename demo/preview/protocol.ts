// What passes between the preview's server and its page.
import { z } from 'zod';
import type { Modal } from '../../test/rig/discord/records.ts';
import type { MessageView } from '../../test/rig/discord/views.ts';
import type { Names } from '../markdown.ts';
import type { Captions } from './captions.ts';

export type ShownMessage = Omit<MessageView, 'files'> & { files: { name: string; bytes: number }[] };

/** Everything that the page shows. It is sent whole at every change. */
export interface Snapshot {
  channelId: string;
  threadIds: string[];
  names: Names;
  captions: Captions;
  messages: ShownMessage[];
}

const upload = z.object({ name: z.string(), base64: z.base64() });
export type Upload = z.infer<typeof upload>;

export const action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('suggest'), channel: z.string(), line: z.string() }),
  z.object({ type: z.literal('send'), channel: z.string(), line: z.string(), file: upload.optional() }),
  z.object({ type: z.literal('tap'), message: z.string(), customId: z.string() }),
  z.object({ type: z.literal('select'), message: z.string(), value: z.string() }),
  z.object({ type: z.literal('submit'), modal: z.string(), text: z.string(), files: z.array(upload) }),
]);
export type Action = z.infer<typeof action>;

export interface Suggestion {
  label: string;
  hint?: string;
  /** The whole line, once this is picked. */
  line: string;
}

/** What an action brings about besides messages. */
export interface Reaction {
  suggestions?: Suggestion[];
  modal?: Modal;
  error?: string;
}
