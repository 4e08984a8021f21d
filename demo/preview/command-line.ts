// Reads `/team assign task: Fix it member: ann`, which is how Discord's app writes a command out.
import { ApplicationCommandOptionType as OptionType } from 'discord.js';
import type { CommandNode } from '../../test/rig/discord/records.ts';

export interface TypedOption {
  option: CommandNode;
  text: string;
  /** Where its value starts in the line. */
  at: number;
}

export interface CommandLine {
  subcommand: CommandNode;
  typed: TypedOption[];
}

/** Words before the first `name:` go to the first option, so `/team run Fix it` works too. */
export function readCommandLine(line: string, subcommands: CommandNode[]): CommandLine | undefined {
  const [head = '', name] = /^\/team\s+(\S+)/.exec(line) ?? [];
  const subcommand = subcommands.find((candidate) => candidate.name === name);
  if (!subcommand) return undefined;

  const { options = [] } = subcommand;
  // A file is attached, never typed, and an option is given once. So any other `name:` is part of the text.
  const unused = new Map(options.filter(({ type }) => type !== OptionType.Attachment).map((one) => [one.name, one]));
  const labels = [...line.matchAll(/(?<=\s)([\w-]+)[:：]/g)].flatMap(({ 0: label, 1: word = '', index }) => {
    const option = unused.get(word);
    unused.delete(word);
    return option ? { option, from: index, at: index + label.length } : [];
  });
  const hasBareWords = line.slice(head.length, labels[0]?.from).trim() !== '';
  if (hasBareWords && options[0]) labels.unshift({ option: options[0], from: head.length, at: head.length });
  const typed = labels.map(({ option, at }, index) => ({
    option,
    at,
    text: line.slice(at, labels[index + 1]?.from).trim(),
  }));
  return { subcommand, typed };
}

/** A value that does not fit its option stays text, for the stand-in to refuse as Discord's app would. */
export function valuesOf(typed: TypedOption[]) {
  return Object.fromEntries(typed.filter(({ text }) => text).map((entry) => [entry.option.name, converted(entry)]));
}

function converted({ option: { type }, text }: TypedOption) {
  if (type === OptionType.Boolean && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  const isNumeric = type === OptionType.Integer || type === OptionType.Number;
  return isNumeric && Number.isFinite(Number(text)) ? Number(text) : text;
}
