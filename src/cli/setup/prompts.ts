import { cancel, confirm, isCancel, log, spinner } from '@clack/prompts';
import { saveVariable } from '../../app/settings/env-file.ts';
import { type Configuration, describeInvalid, loadConfiguration, readVariables } from '../../app/settings/load.ts';
import { type SettingName, settingsSchema } from '../../app/settings/schema.ts';
import { invocation, wording } from '../../app/terminal.ts';

const INTERRUPTED = 130;

/** Ends the process if the owner presses Ctrl-C or Escape. */
export async function exitIfCancelled<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt;
  return isCancel(answer) ? exitCancelled() : (answer as Exclude<Answer, symbol>);
}

export function askYesOrNo(message: string): Promise<boolean> {
  return exitIfCancelled(confirm({ message, active: wording.setup.yes, inactive: wording.setup.no }));
}

export async function withSpinner<Result>(message: string, work: Promise<Result>): Promise<Result> {
  const waiting = spinner({ onCancel: exitCancelled });
  waiting.start(message);
  try {
    return await work;
  } finally {
    waiting.clear();
  }
}

/** The error to show if `typed` is not valid for this setting. */
export function validateSetting(name: SettingName, typed: string): string | undefined {
  return settingsSchema.shape[name].safeParse(typed.trim()).success ? undefined : describeInvalid(name, typed);
}

function exitCancelled(): never {
  cancel(wording.setup.cancelled(invocation()));
  process.exit(INTERRUPTED);
}

type Variables = Record<string, string>;

export interface Answers {
  /** The configuration so far, plus `candidates`, which are not saved. */
  configurationWith(candidates?: Variables): Configuration;
  /** Saves at once, since Discord shows a token only one time. */
  save(name: string, value: string): void;
}

export function createAnswers(): Answers {
  // These two are asked for, so a bad value must not stop the set-up that would correct it.
  const { DISCORD_TOKEN: _token, TEAMLEAD_PROJECTS: _projects, ...variables } = readVariables();
  return {
    configurationWith: (candidates) => loadConfiguration({ ...variables, ...candidates }),
    save(name, value) {
      saveVariable(name, value);
      if (value) variables[name] = value;
      if ((readVariables()[name] ?? '') !== value) log.warn(wording.setup.shadowed(name));
    },
  };
}
