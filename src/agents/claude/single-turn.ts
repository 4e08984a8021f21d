import { UserError } from '../../core/errors.ts';
import type { Conversation } from './options.ts';
import { startSession } from './session.ts';

export interface SingleTurn {
  conversation: Conversation;
  prompt: string;
  signal: AbortSignal;
  /** Called with the turn's last words as soon as it ends, ahead of the wait for the process to exit. */
  onAnswer?(text: string): Promise<void>;
  onSpent?(usd: number): void;
}

/** One prompt to a conversation that is then thrown away. Throws if the turn fails or the signal aborts. */
export async function runSingleTurn({ conversation, prompt, signal, onAnswer, onSpent }: SingleTurn): Promise<void> {
  signal.throwIfAborted();
  const { promise: ending, resolve: settle } = Promise.withResolvers<string | Error>();
  const onAbort = (): void => settle(signal.reason);
  signal.addEventListener('abort', onAbort);

  const session = startSession(conversation, {
    onEvent(event) {
      if (event.type === 'spent') onSpent?.(event.usd);
      else if (event.type === 'turn-ended') settle(event.text);
      else if (event.type === 'trouble')
        settle(new UserError({ code: 'model-unavailable', trouble: event.cause, detail: event.detail }));
      else if ('detail' in event) settle(new Error(event.detail));
    },
  });
  try {
    session.say(prompt);
    const answer = await ending;
    if (typeof answer !== 'string') throw answer;
    await onAnswer?.(answer);
  } finally {
    signal.removeEventListener('abort', onAbort);
    await session.end();
  }
}
