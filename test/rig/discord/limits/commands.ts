import { ApplicationCommandOptionType as OptionType } from 'discord.js';
import type { Choice, CommandNode } from '../records.ts';
import { demand, sized, unique } from './rules.ts';

const NAME = /^[-_'\p{L}\p{N}\p{sc=Deva}\p{sc=Thai}]{1,32}$/u;

export function checkCommands(commands: CommandNode[]) {
  sized('commands', commands, 0, 100);
  unique(
    'command',
    commands.map(({ name }) => name),
  );
  for (const command of commands) {
    checkNode(command);
    sized(`all the text of /${command.name}`, textOf(command), 1, 8000);
  }
}

export function checkChoices(choices: Choice[]) {
  sized('choices', choices, 0, 25);
  for (const { name, value } of choices) {
    sized('choice name', name, 1, 100);
    sized('choice value', String(value), 0, 100);
  }
}

function checkNode(node: CommandNode) {
  const { name, description, options = [], choices = [], autocomplete } = node;
  for (const spelling of [name, ...Object.values(node.name_localizations ?? {})]) {
    demand(NAME.test(spelling) && spelling === spelling.toLowerCase(), `"${spelling}" is not a valid name`);
  }
  for (const wording of [description, ...Object.values(node.description_localizations ?? {})]) {
    sized(`the description of ${name}`, wording, 1, 100);
  }
  demand(!(autocomplete && choices.length), `${name} cannot have both autocomplete and choices`);
  checkChoices(choices);

  sized(`the options of ${name}`, options, 0, 25);
  unique(
    `in ${name}, option`,
    options.map((option) => option.name),
  );
  const nested = options.filter(({ type }) => type === OptionType.Subcommand || type === OptionType.SubcommandGroup);
  demand([0, options.length].includes(nested.length), `${name} mixes subcommands and options`);
  const misplaced = options.some(({ required }, index) => required && index > 0 && !options[index - 1]?.required);
  demand(!misplaced, `the required options of ${name} must come first`);
  for (const option of options) checkNode(option);
}

function textOf({ name, description, choices = [], options = [] }: CommandNode): string {
  return [name, description, ...choices.map((choice) => choice.name + choice.value), ...options.map(textOf)].join('');
}
