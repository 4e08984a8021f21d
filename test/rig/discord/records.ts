import type { APIPoll, ChannelType, InteractionResponseType, InteractionType } from 'discord.js';

export interface Account {
  id: string;
  username: string;
  bot: boolean;
  locale: string;
  roles: string[];
}

export interface Guild {
  id: string;
  name: string;
  /** The role that Discord made for the bot when it joined. */
  botRoleId: string;
}

export interface Channel {
  id: string;
  type: ChannelType;
  name: string;
  guildId?: string;
  /** Permissions that a test took from the bot here. */
  denied?: bigint;
  /** The users who may not see it. */
  hiddenFrom?: string[];
  recipient?: Account;
  thread?: {
    parentId: string;
    archivedBy?: 'bot' | 'test';
    locked: boolean;
    autoArchiveMinutes: number;
    /** The person who made it, if the bot did not. They are the one member of a private thread, besides the bot. */
    ownerId?: string;
  };
}

export interface Upload {
  name: string;
  data: Buffer;
  /** Alt text. */
  description?: string;
}

export interface Attachment extends Upload {
  id: string;
  url: string;
}

/** The fields that the rig reads, of a component of any type. */
export interface Component {
  type: number;
  custom_id?: string;
  label?: string;
  url?: string;
  style?: number;
  emoji?: object;
  content?: string;
  description?: string;
  placeholder?: string;
  value?: string;
  values?: string[];
  disabled?: boolean;
  required?: boolean;
  max_length?: number;
  options?: { label: string; value: string; description?: string; default?: boolean }[];
  components?: Component[];
  component?: Component;
  accessory?: Component;
}

export interface Embed {
  title?: string;
  url?: string;
  description?: string;
  fields?: { name: string; value: string }[];
  footer?: { text: string };
  author?: { name: string };
}

/** What a client sends to create or edit a message. */
export interface MessageBody {
  content?: string | null;
  embeds?: Embed[] | null;
  components?: Component[] | null;
  attachments?: { id: string | number }[] | null;
  flags?: number | null;
  allowed_mentions?: { parse?: string[]; users?: string[]; roles?: string[] } | null;
  message_reference?: { message_id: string; fail_if_not_exists?: boolean };
  nonce?: string | number;
  enforce_nonce?: boolean;
}

export interface Message {
  id: string;
  channelId: string;
  author: Account;
  content: string;
  embeds: Embed[];
  components: Component[];
  files: Attachment[];
  flags: number;
  /** Who was pinged at creation: user ids, `&` plus a role id, `everyone` or `here`. */
  mentions: string[];
  createdAt: number;
  editedAt?: number;
  edits: number;
  replyTo?: string;
  nonce?: string;
  /** The names of its stickers. */
  stickers?: string[];
  poll?: APIPoll;
  /** The forwarded message, as it was then. */
  forwarded?: Message;
}

export interface Modal {
  custom_id: string;
  title: string;
  components: Component[];
}

export interface Choice {
  name: string;
  value: string | number;
}

/** A command, a subcommand or an option: Discord nests one shape. */
export interface CommandNode {
  id?: string;
  type?: number;
  name: string;
  description?: string;
  required?: boolean;
  name_localizations?: Record<string, string> | null;
  description_localizations?: Record<string, string> | null;
  autocomplete?: boolean;
  choices?: Choice[];
  min_value?: number;
  max_value?: number;
  max_length?: number;
  options?: CommandNode[];
}

export interface Interaction {
  id: string;
  token: string;
  type: InteractionType;
  user: Account;
  channelId: string;
  /** The message whose component was used. */
  source?: Message;
  createdAt: number;
  /** Real time, since the three seconds are a race that the bot really has to win. */
  sentAt: number;
  disturbancesBefore: number;
  ack?: { type: InteractionResponseType; afterMs: number };
  original?: Message;
  followUps: Message[];
  modal?: Modal;
  choices?: Choice[];
}
