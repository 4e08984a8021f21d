import type {
  AnySelectMenuInteraction,
  AutocompleteInteraction,
  ButtonInteraction,
  ChatInputCommandInteraction,
  Interaction,
  RESTPostAPIChatInputApplicationCommandsJSONBody,
} from 'discord.js';
import { refuse } from '../../core/errors.ts';
import type { LastHeard } from '../../core/machines/record.ts';
import type { EngineClient, MemberLogs, Projects } from '../../core/ports.ts';
import type { Post } from '../../core/posts/record.ts';
import { resolveTeam } from '../../core/teams/queries.ts';
import type { Team } from '../../core/teams/record.ts';
import type { Language, User } from '../../core/values.ts';
import { languageOfLocale, WORDING, type Wording } from '../../language/wording.ts';
import type { Clock } from '../../system/clock.ts';
import type { Logger } from '../../system/logger.ts';
import type { Card } from '../cards/card.ts';
import type { Mask } from '../outbound/markdown.ts';
import { postAt } from './routing.ts';

/** What the Discord side is given by the rest of the bot. */
export interface Services {
  engine: EngineClient;
  projects: Projects;
  logs: MemberLogs;
  lastHeard: LastHeard;
  clock: Clock;
  logger: Logger;
  mask: Mask;
  uploadsFolder: string;
}

/** One interaction. `language` starts as the user's, and becomes the team's once a team or a post is looked up. */
export class InteractionContext<I extends Interaction = Interaction> {
  readonly interaction: I;
  readonly services: Services;
  language: Language;

  constructor(interaction: I, services: Services) {
    this.interaction = interaction;
    this.services = services;
    this.language = languageOfLocale(interaction.locale);
  }

  get t(): Wording {
    return WORDING[this.language];
  }

  get by(): User {
    const { id, displayName } = this.interaction.user;
    return { id, name: displayName };
  }

  /** The channel, or the one that this thread is in. */
  get parentChannelId(): string {
    const { channel, channelId } = this.interaction;
    return (channel?.isThread() ? channel.parentId : channelId) ?? '';
  }

  /** The team that was named, or else that of this task's thread, or else that of the channel. */
  async team(typed: string | null, task?: number): Promise<Team> {
    const { engine } = this.services;
    const opener = typed?.trim() ? undefined : await postAt(engine, this.interaction.channelId ?? undefined);
    return this.teamById(
      opener?.team?.id ?? resolveTeam(engine.state(), typed ?? undefined, this.parentChannelId, task).id,
    );
  }

  teamById(id: string): Team {
    const team = this.services.engine.state().teams[id] ?? refuse({ code: 'team-deleted' });
    this.language = team.language;
    return team;
  }

  /** The post whose id a button holds. */
  async post(id: string): Promise<Post> {
    const { engine } = this.services;
    const post = (await engine.find('posts', id)) ?? refuse({ code: 'stale-button' });
    this.language = engine.state().teams[post.team?.id ?? '']?.language ?? post.language;
    return post;
  }
}

export interface Suggestion {
  name: string;
  value: string;
}

export interface Commands {
  definition: RESTPostAPIChatInputApplicationCommandsJSONBody;
  run(context: InteractionContext<ChatInputCommandInteraction>): Promise<Card>;
  suggest(context: InteractionContext<AutocompleteInteraction>): Promise<Suggestion[]>;
}

export type TapContext = InteractionContext<ButtonInteraction | AnySelectMenuInteraction>;
