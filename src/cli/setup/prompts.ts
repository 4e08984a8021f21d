import { cancel, confirm, isCancel, spinner } from '@clack/prompts';
import { invocation } from '../../app/installation.ts';
import { describeInvalid } from '../../app/settings/load.ts';
import { type SettingName, settingsSchema } from '../../app/settings/schema.ts';
import { words } from '../../app/words.ts';

const INTERRUPTED = 130;

/** Ends the process if the owner presses Ctrl-C or Escape. */
export async function answerTo<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt;
  return isCancel(answer) ? leave() : (answer as Exclude<Answer, symbol>);
}

export function agrees(message: string): Promise<boolean> {
  return answerTo(confirm({ message, active: words.setup.yes, inactive: words.setup.no }));
}

export async function whileWaiting<Result>(message: string, work: Promise<Result>): Promise<Result> {
  const waiting = spinner({ onCancel: leave });
  waiting.start(message);
  try {
    return await work;
  } finally {
    waiting.clear();
  }
}

/** Why `typed` will not do for this setting, if it will not. */
export function objectionTo(name: SettingName, typed: string): string | undefined {
  return settingsSchema.shape[name].safeParse(typed.trim()).success ? undefined : describeInvalid(name, typed);
}

function leave(): never {
  cancel(words.setup.cancelled(invocation()));
  process.exit(INTERRUPTED);
}
