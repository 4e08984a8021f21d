import { ApplicationCommandOptionType as OptionType } from 'discord.js';
import type { Choice, CommandNode } from '../../test/rig/discord/records.ts';
import type { Demo } from '../demo.ts';
import { CAPTIONS } from './captions.ts';
import { type CommandLine, readCommandLine, valuesOf } from './command-line.ts';
import type { Suggestion } from './protocol.ts';

const BOOLEANS = ['true', 'false'].map((value) => ({ name: value, value }));

export const subcommandsOf = ({ world }: Demo) => world.discord.commands()[0]?.options ?? [];

/** What could come next in a command: subcommands, then values for the option being typed, then the other options. */
export async function suggest(demo: Demo, line: string, channel: string): Promise<Suggestion[]> {
  const describe = ({ description, description_localizations }: CommandNode) =>
    description_localizations?.[demo.lines.locale] ?? description;
  const subcommands = subcommandsOf(demo);
  const command = readCommandLine(line, subcommands);
  if (!command) {
    return subcommands
      .map((subcommand) => ({ label: `/team ${subcommand.name}`, hint: describe(subcommand) }))
      .filter(({ label }) => label.startsWith(line))
      .map((suggestion) => ({ ...suggestion, line: `${suggestion.label} ` }));
  }

  const { subcommand, typed } = command;
  const values = (await choicesFor(demo, command, channel)).map(({ name, value }) => ({
    label: name,
    line: `${line.slice(0, typed.at(-1)?.at)} ${value} `,
  }));
  if (values.length > 0 && typed.at(-1)?.text === '') return values;
  const options = (subcommand.options ?? [])
    .filter((option) => option.type !== OptionType.Attachment && !typed.some((entry) => entry.option === option))
    .map((option) => ({
      label: `${option.name}:${option.required ? ` ${CAPTIONS[demo.language].required}` : ''}`,
      hint: describe(option),
      line: `${line.trimEnd()} ${option.name}: `,
    }));
  return [...values, ...options];
}

async function choicesFor({ user }: Demo, { subcommand, typed }: CommandLine, channel: string): Promise<Choice[]> {
  const last = typed.at(-1);
  if (!last) return [];
  const { option, text } = last;
  const fixed = (option.type === OptionType.Boolean ? BOOLEANS : option.choices) ?? [];
  const choices = option.autocomplete
    ? (await user.autocomplete(subcommand.name, valuesOf(typed), option.name, { channel })).choices
    : fixed.filter(({ value }) => String(value).startsWith(text));
  return (choices ?? []).filter(({ value }) => String(value) !== text);
}
