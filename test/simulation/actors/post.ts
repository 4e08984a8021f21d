import type { Scripts } from './script.ts';

/** As the real outbox: edit if there is a message; else mark as sending, look for an earlier send, and send. */
export const postScripts: Scripts<'post'> = {
  post:
    ({ world: { discord }, current, signal, submit }) =>
    async (dice) => {
      const { id, message: known, sendingSince } = current().post;
      const onDiscord = discord.messagesOf(id);
      let message = onDiscord.find((candidate) => sendingSince !== undefined || candidate.id === known?.id);
      if (!message && sendingSince === undefined) await submit({ type: 'post-sending', post: id });
      if (signal.aborted) return;

      const { post } = current();
      message ??= discord.send(post);
      message.view = post.view;
      // Discord stored it and then answered with an error.
      if (dice?.chance(10)) return;
      const threadId = post.view.kind === 'opener' && !dice?.chance(10) ? message.id : undefined;
      const address = { channelId: post.threadId ?? post.channelId, id: message.id };
      await submit({ type: 'post-shown', post: id, revision: post.revision, message: address, threadId });
    },
};
