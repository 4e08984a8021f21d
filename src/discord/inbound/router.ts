import type {
  AutocompleteInteraction,
  ChatInputCommandInteraction,
  Interaction,
  RESTPostAPIChatInputApplicationCommandsJSONBody,
} from 'discord.js';
import { refuse, UserError } from '../../core/errors.ts';
import { type Card, notice } from '../cards/card.ts';
import { RecentIds } from '../connection/collections.ts';
import { reasonOf } from '../connection/errors.ts';
import { writeLabel } from '../outbound/markdown.ts';
import { type Access, rolesOf } from './access.ts';
import { answer } from './answer.ts';
import { InteractionContext, type Services } from './context.ts';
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
  run(context: InteractionContext<ChatInputCommandInteraction>): Promise<Card>;
  suggest(context: InteractionContext<AutocompleteInteraction>): Promise<Suggestion[]>;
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
      return interaction.respond(
        isAllowed ? await choicesFor(new InteractionContext(interaction, services), commands) : [],
      );
    }
    if (interaction.isContextMenuCommand() || interaction.isPrimaryEntryPointCommand()) return;
    if (!isAllowed) {
      const context = new InteractionContext(interaction, services);
      return answer(context, async () => notice(context.t.replies.notAllowed));
    }
    if (interaction.isChatInputCommand()) {
      const context = new InteractionContext(interaction, services);
      return answer(context, () => commands.run(context));
    }
    if (interaction.isModalSubmit()) {
      const context = new InteractionContext(interaction, services);
      const isNew = seen.add(interaction.customId);
      return answer(context, async () => (isNew ? submitForm(context) : refuse({ code: 'stale-button' })));
    }
    return handleTap(new InteractionContext(interaction, services));
  };
}

async function choicesFor(
  context: InteractionContext<AutocompleteInteraction>,
  commands: Commands,
): Promise<Suggestion[]> {
  const { mask, logger } = context.services;
  const suggestions = await commands.suggest(context).catch((error: unknown) => {
    if (!(error instanceof UserError)) logger.warn({ reason: reasonOf(error) }, 'could not make suggestions');
    return [];
  });
  return suggestions
    .filter(({ value }) => value.length <= CHOICE_LENGTH && mask(value) === value)
    .slice(0, CHOICE_COUNT)
    .map(({ name, value }) => ({ name: writeLabel(name, CHOICE_LENGTH, mask), value }));
}
