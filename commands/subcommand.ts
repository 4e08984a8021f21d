import { SlashCommandSubcommandBuilder } from '@discordjs/builders';
import type { AutocompleteInteraction, ChatInputCommandInteraction } from 'discord.js';
import type { Card } from '../src/discord/cards/card.ts';
import type { InteractionContext, Suggestion } from '../src/discord/inbound/context.ts';
import { WORDING, type Wording } from '../src/language/wording.ts';

export type Call = InteractionContext<ChatInputCommandInteraction>;
export type Autocomplete = InteractionContext<AutocompleteInteraction>;
export type Suggester = (request: Autocomplete) => Promise<Suggestion[]>;

export interface Option {
  name: string;
  addTo(builder: SlashCommandSubcommandBuilder): unknown;
  suggest?: Suggester;
}

export interface Subcommand {
  name: keyof Wording['commands']['subcommands'];
  /** Discord wants the required ones first. */
  options: Option[];
  /** Gives the private answer, or throws a refusal. */
  run(call: Call): Promise<Card>;
}

interface Describable<Self> {
  setName(name: string): Self;
  setDescription(description: string): Self;
  setDescriptionLocalization(locale: 'zh-CN', description: string): Self;
}

export function described<Builder extends Describable<Builder>>(
  builder: Builder,
  name: string,
  pick: (words: Wording['commands']) => string,
): Builder {
  return builder
    .setName(name)
    .setDescription(pick(WORDING.en.commands))
    .setDescriptionLocalization('zh-CN', pick(WORDING.zh.commands));
}

export function build({ name, options }: Subcommand): SlashCommandSubcommandBuilder {
  const builder = described(new SlashCommandSubcommandBuilder(), name, (words) => words.subcommands[name]);
  for (const option of options) option.addTo(builder);
  return builder;
}
