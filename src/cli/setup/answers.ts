import { log } from '@clack/prompts';
import { saveVariable } from '../../app/settings/env-file.ts';
import { type Configuration, loadConfiguration, readVariables } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';

type Variables = Record<string, string>;

export interface Answers {
  /** The configuration so far, with these on trial. */
  trying(candidates?: Variables): Configuration;
  /** Saves at once, since Discord shows a token only one time. */
  keep(name: string, value: string): void;
}

export function createAnswers(): Answers {
  // These two are asked for, so a bad one must not stop the set-up that would mend it.
  const { DISCORD_TOKEN: _token, TEAMLEAD_PROJECTS: _projects, ...variables } = readVariables();
  return {
    trying: (candidates) => loadConfiguration({ ...variables, ...candidates }),
    keep(name, value) {
      saveVariable(name, value);
      if (value) variables[name] = value;
      if ((readVariables()[name] ?? '') !== value) log.warn(words.setup.shadowed(name));
    },
  };
}
