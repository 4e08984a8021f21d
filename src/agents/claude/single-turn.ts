import { addAbortListener } from 'node:events';
import { UserError } from '../../core/errors.ts';
import { DELAYS } from '../../core/limits.ts';
import { type Conversation, QUICK } from './conversation.ts';
import type { ClaudeEvent, SpendEvent } from './events.ts';
import { startSession } from './session.ts';

type Trouble = Extract<ClaudeEvent, { type: 'trouble' }>;

export interface SingleTurn {
  conversation: Conversation;
  prompt: string;
  signal: AbortSignal;
  /** Called with the turn's last words as soon as it ends, ahead of the wait for the process to exit. */
  onAnswer?(text: string): Promise<void>;
  onSpend?(event: SpendEvent): void;
}

/** The model cannot be used for now, by anyone. */
export class TroubleError extends UserError {
  readonly trouble: Trouble;

  constructor(trouble: Trouble) {
    super({ code: 'model-unavailable', trouble: trouble.cause, detail: trouble.detail });
    this.trouble = trouble;
  }
}

export class RefusedError extends Error {
  readonly status: number | undefined;

  constructor({ detail, status }: { detail: string; status?: number }) {
    super(detail);
    this.status = status;
  }
}

/** One prompt to a conversation that is then thrown away. Throws if the turn fails or the signal aborts. */
export async function runSingleTurn({ conversation, prompt, signal, onAnswer, onSpend }: SingleTurn): Promise<void> {
  signal.throwIfAborted();
  const { promise: ending, resolve: settle } = Promise.withResolvers<string | Error>();
  using _onAbort = addAbortListener(signal, () => settle(signal.reason));

  const session = startSession(conversation, {
    onEvent(event) {
      if (event.type === 'spent' || event.type === 'spend-unknown') onSpend?.(event);
      if (event.type === 'turn-ended') settle(event.text);
      else if (event.type === 'refused') settle(new RefusedError(event));
      else if (event.type === 'trouble') settle(new TroubleError(event));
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

type Trial = Pick<Conversation, 'provider' | 'env' | 'cwd' | 'model'> & Partial<Pick<SingleTurn, 'signal' | 'onSpend'>>;

/** Makes the smallest possible call through Claude Code. Gives the cause if it fails. */
export async function verifyCredentials(trial: Trial): Promise<Error | undefined> {
  const { provider, env, cwd, model = 'haiku', signal = AbortSignal.timeout(DELAYS.leadCall), onSpend } = trial;
  const conversation = { cwd, provider, model, env, system: { replace: 'Answer in one word.' }, ...QUICK };
  return runSingleTurn({ conversation, prompt: 'Ready?', signal, onSpend }).then(
    () => undefined,
    (error: Error) => error,
  );
}

/**
 * Whether a refusal hits every conversation alike. A spend cap and a malformed request are both a 400, in words that
 * differ from one provider to the next. So the test is whether the smallest call is refused in the same way.
 */
export async function isRefusedToAll(status: number | undefined, trial: Omit<Trial, 'model'>): Promise<boolean> {
  if (status === undefined) return false;
  const failure = await verifyCredentials(trial);
  return failure instanceof RefusedError && failure.status === status;
}
