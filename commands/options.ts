import { permissionMode } from '../src/core/values.ts';
import type { Wording } from '../src/language/wording.ts';
import { described, type Option, type Suggester } from './subcommand.ts';
import {
  suggestChecks,
  suggestMachines,
  suggestModels,
  suggestProjects,
  suggestReviewers,
  suggestTeams,
} from './suggestions.ts';

type Description = keyof Wording['commands']['options'];

interface TextTraits {
  required?: boolean;
  suggest?: Suggester;
  /** Values, each with the name that it is shown by. */
  choices?: Record<string, string>;
}

export function text(
  name: string,
  about: Description,
  { required = false, suggest, choices }: TextTraits = {},
): Option {
  return {
    name,
    suggest,
    addTo: (builder) =>
      builder.addStringOption((option) => {
        described(option, name, (words) => words.options[about]).setRequired(required);
        if (!choices) return option.setAutocomplete(Boolean(suggest));
        return option.addChoices(Object.entries(choices).map(([value, shown]) => ({ name: shown, value })));
      }),
  };
}

export function flag(name: string, about: Description): Option {
  return {
    name,
    addTo: (builder) => builder.addBooleanOption((option) => described(option, name, (words) => words.options[about])),
  };
}

export function count(name: string, about: Description, most: number): Option {
  return {
    name,
    addTo: (builder) =>
      builder.addIntegerOption((option) =>
        described(option, name, (words) => words.options[about])
          .setMinValue(1)
          .setMaxValue(most),
      ),
  };
}

export const team = text('team', 'team', { suggest: suggestTeams });
export const project = text('project', 'project', { suggest: suggestProjects });
export const check = text('check', 'check', { suggest: suggestChecks });
export const model = text('model', 'model', { suggest: suggestModels });
export const machine = text('machine', 'machine', { suggest: suggestMachines });
export const reviewer = text('reviewer', 'reviewer', { suggest: suggestReviewers });
export const permissions = text('permissions', 'permissions', { choices: permissionMode.enum });

export const budget: Option = {
  name: 'budget',
  addTo: (builder) => builder.addNumberOption((option) => described(option, 'budget', (words) => words.options.budget)),
};

export const file: Option = {
  name: 'file',
  addTo: (builder) => builder.addAttachmentOption((option) => described(option, 'file', (words) => words.options.file)),
};
