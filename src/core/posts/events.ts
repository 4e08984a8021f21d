import type { Post } from './record.ts';

type Address = NonNullable<Post['message']>;

export type PostEvent =
  | { type: 'post-sending'; post: string }
  /** An opener has its message, and is about to get its thread. */
  | { type: 'post-placed'; post: string; message: Address }
  /** With no `message`, the post could not be delivered anywhere. An opener also gives its thread, if it has one. */
  | { type: 'post-shown'; post: string; revision: number; message?: Address; threadId?: string }
  /** A card's message was deleted. It is posted again if it is still active. */
  | { type: 'post-lost'; post: string }
  /** The channel's messages have been handled up to this one. */
  | { type: 'caught-up'; channelId: string; messageId: string };
