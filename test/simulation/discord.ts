import type { Post, View, ViewOf } from '../../src/core/posts/record.ts';

export interface Message {
  id: string;
  post: string;
  view: View;
  notified: boolean;
  isDeleted: boolean;
}

/** What the user can see. It outlives the bot, and is all that the user's taps are based on. */
export class Discord {
  readonly messages: Message[] = [];

  send({ id, view, notifies, message }: Post): Message {
    const sent = {
      id: `${this.messages.length + 1}`,
      post: id,
      view,
      notified: notifies && !message,
      isDeleted: false,
    };
    this.messages.push(sent);
    return sent;
  }

  messagesOf(post: string): Message[] {
    return this.messages.filter((message) => message.post === post && !message.isDeleted);
  }

  cards<Kind extends View['kind']>(kind: Kind): (Message & { view: ViewOf<Kind> })[] {
    return this.messages.filter(
      (message): message is Message & { view: ViewOf<Kind> } => message.view.kind === kind && !message.isDeleted,
    );
  }
}
