import { rm } from 'node:fs/promises';
import { type Problem, UserError } from '../../../core/errors.ts';
import type { AskBot } from '../../../core/machines/ports.ts';
import type { AnswerTo, Request } from '../protocol.ts';

/** The answer's file is removed when this is disposed of. */
interface Reply<Type extends Request['type']> extends AsyncDisposable {
  data: AnswerTo<Type>;
  file: string | undefined;
}

export type BotClient = <R extends Request>(request: R, file?: string) => Promise<Reply<R['type']>>;

export function createBotClient(ask: AskBot, signal: AbortSignal): BotClient {
  return async <R extends Request>(request: R, sent?: string) => {
    const { data, file } = await ask({ data: request, file: sent }, signal);
    const { answer, problem } = data as { answer: AnswerTo<R['type']>; problem?: Problem };
    if (problem) throw new UserError(problem);
    return { data: answer, file, [Symbol.asyncDispose]: async () => (file ? rm(file, { force: true }) : undefined) };
  };
}
