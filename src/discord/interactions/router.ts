import type {
  AutocompleteInteraction,
  ChatInputCommandInteraction,
  Interaction,
  RESTPostAPIChatInputApplicationCommandsJSONBody,
} from 'discord.js';
import { Refused, refuse } from '../../team/refusals.ts';
import type { Access } from '../access.ts';
import { reasonOf } from '../failures.ts';
import { type Card, notice } from '../message/card.ts';
import { writeLabel } from '../message/markdown.ts';
import { RecentIds } from '../recent-ids.ts';
import type { Services } from '../services.ts';
import { answer } from './answer.ts';
import { Exchange } from './exchange.ts';
import { submitForm } from './form.ts';
import { handleTap } from './taps.ts';

const CHOICE_COUNT = 25;
const CHOICE_LENGTH = 100;

export interface Suggestion {
  name: string;
  value: string;
}

export interface Commands {
  definition: RESTPostAPIChatInputApplicationCommandsJSONBody;
  run(exchange: Exchange<ChatInputCommandInteraction>): Promise<Card>;
  suggest(exchange: Exchange<AutocompleteInteraction>): Promise<Suggestion[]>;
}

/** The one way in for commands, taps, forms and autocomplete, so that none of them can miss the access check. */
export function createRouter(
  commands: Commands,
  access: Access,
  services: Services,
): (interaction: Interaction) => Promise<void> {
  // Discord may deliver an interaction twice, and a slow phone may send a form twice.
  const seen = new RecentIds();

  return async (interaction) => {
    if (!seen.add(interaction.id)) return;
    const isAllowed = await access(interaction.user.id, rolesOf(interaction));
    if (!isAllowed) services.logger.info({ user: interaction.user.id }, 'turned away a user who is not allowed');

    if (interaction.isAutocomplete()) {
      return interaction.respond(isAllowed ? await choicesFor(new Exchange(interaction, services), commands) : []);
    }
    if (interaction.isContextMenuCommand() || interaction.isPrimaryEntryPointCommand()) return;
    if (!isAllowed) {
      const exchange = new Exchange(interaction, services);
      return answer(exchange, async () => notice(exchange.t.replies.notAllowed));
    }
    if (interaction.isChatInputCommand()) {
      const exchange = new Exchange(interaction, services);
      return answer(exchange, () => commands.run(exchange));
    }
    if (interaction.isModalSubmit()) {
      const exchange = new Exchange(interaction, services);
      const isNew = seen.add(interaction.customId);
      return answer(exchange, async () => (isNew ? submitForm(exchange) : refuse({ code: 'stale-button' })));
    }
    return handleTap(new Exchange(interaction, services));
  };
}

async function choicesFor(exchange: Exchange<AutocompleteInteraction>, commands: Commands): Promise<Suggestion[]> {
  const { mask, logger } = exchange.services;
  const suggestions = await commands.suggest(exchange).catch((error: unknown) => {
    if (!(error instanceof Refused)) logger.warn({ reason: reasonOf(error) }, 'could not make suggestions');
    return [];
  });
  return suggestions
    .filter(({ value }) => value.length <= CHOICE_LENGTH && mask(value) === value)
    .slice(0, CHOICE_COUNT)
    .map(({ name, value }) => ({ name: writeLabel(name, CHOICE_LENGTH, mask), value }));
}

function rolesOf({ member }: Interaction): string[] | undefined {
  if (!member) return undefined;
  return Array.isArray(member.roles) ? member.roles : [...member.roles.cache.keys()];
}
