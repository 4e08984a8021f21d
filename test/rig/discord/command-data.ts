import { ApplicationCommandType, ApplicationCommandOptionType as OptionType } from 'discord.js';
import { attachmentPayload } from './payloads.ts';
import type { CommandNode, Upload } from './records.ts';
import type { State } from './state.ts';

export type FileInput = { name: string; data: Buffer | string; description?: string };
export type OptionValues = Record<string, string | number | boolean | FileInput | undefined>;

export const asUpload = (file: FileInput): Upload => ({ ...file, data: Buffer.from(file.data) });

/** What Discord's app would point out in place of sending the command. */
export class OptionError extends Error {
  readonly problem: 'missing' | 'invalid' | 'unknown';
  readonly option: string;

  constructor(problem: OptionError['problem'], option: string, message: string) {
    super(message);
    this.problem = problem;
    this.option = option;
  }
}

interface Typed {
  channelId: string;
  subcommand: string;
  values: OptionValues;
  /** The option that is being typed, which makes this an autocomplete. */
  focused?: string;
}

/** Builds what Discord's app sends for `/team`, and throws on what the app would not let a user send. */
export function commandData(state: State, { channelId, subcommand, values, focused }: Typed) {
  const { guildId = 'global' } = state.channel(channelId);
  const registered = [guildId, 'global'].flatMap((scope) => state.commands.get(scope) ?? []);
  const command = named(registered, 'team');
  const { options: declared = [] } = named(command.options, subcommand);
  const missing = declared.find(({ name, required }) => required && values[name] === undefined);
  if (missing && !focused)
    throw new OptionError('missing', missing.name, `/team ${subcommand} needs its option "${missing.name}"`);
  if (focused && !named(declared, focused).autocomplete) throw new Error(`"${focused}" does not autocomplete`);

  const attachments: Record<string, object> = {};
  const options = Object.entries(values).flatMap<object>(([name, value]) => {
    if (value === undefined) return [];
    const option = named(declared, name);
    const { type } = option;
    if (name === focused) return { name, type, value: String(value), focused: true };
    if (!accepts(option, value))
      throw new OptionError('invalid', name, `Option "${name}" does not accept ${JSON.stringify(value)}`);
    if (typeof value !== 'object') return { name, type, value };
    const file = state.addAttachment(asUpload(value));
    attachments[file.id] = attachmentPayload(file);
    return { name, type, value: file.id };
  });
  return {
    id: command.id,
    name: command.name,
    type: ApplicationCommandType.ChatInput,
    options: [{ name: subcommand, type: OptionType.Subcommand, options }],
    resolved: { attachments },
  };
}

function named(nodes: CommandNode[] = [], name: string) {
  const node = nodes.find((candidate) => candidate.name === name);
  if (!node)
    throw new OptionError(
      'unknown',
      name,
      `"${name}" is not registered; there is: ${nodes.map((other) => other.name).join(', ')}`,
    );
  return node;
}

function accepts(option: CommandNode, value: unknown) {
  const { type, choices, max_length = 6000, min_value = -Infinity, max_value = Infinity } = option;
  if (choices?.length) return choices.some((choice) => choice.value === value);
  if (type === OptionType.Attachment) return typeof value === 'object';
  if (type === OptionType.Boolean) return typeof value === 'boolean';
  if (type === OptionType.Integer && !Number.isInteger(value)) return false;
  if (type === OptionType.Integer || type === OptionType.Number) {
    return typeof value === 'number' && value >= min_value && value <= max_value;
  }
  return typeof value === 'string' && value.length > 0 && value.length <= max_length;
}
