import { addAbortListener } from 'node:events';
import { UserError } from '../../core/errors.ts';
import { DELAYS } from '../../core/limits.ts';
import type { Conversation } from './conversation.ts';
import type { Provider } from './provider.ts';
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
  using _onAbort = addAbortListener(signal, () => settle(signal.reason));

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
    await session.end();
  }
}

interface Trial {
  provider: Provider;
  env: Record<string, string | undefined>;
  cwd: string;
  model?: string;
}

/** Makes the smallest possible call through Claude Code. Gives the cause if it fails. */
export async function verifyCredentials({ provider, env, cwd, model = 'haiku' }: Trial): Promise<Error | undefined> {
  const system = { replace: 'Answer in one word.' };
  const conversation = { cwd, provider, model, system, thinking: false, env };
  return runSingleTurn({ conversation, prompt: 'Ready?', signal: AbortSignal.timeout(DELAYS.leadCall) }).then(
    () => undefined,
    (error: Error) => error,
  );
}
