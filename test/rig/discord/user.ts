import { type APIPoll, ChannelType, ComponentType, InteractionType, MessageFlags, PollLayoutType } from 'discord.js';
import { announce, directChannel } from './channels.ts';
import { asUpload, commandData, type FileInput, type OptionValues } from './command-data.ts';
import { type Answer, interact } from './interactions.ts';
import { createMessage, type Draft, rewriteMessage } from './messages.ts';
import { ofType } from './parts.ts';
import { attachmentPayload } from './payloads.ts';
import type { Account, Component, Embed, Interaction, Modal } from './records.ts';
import type { State } from './state.ts';
import { type MessageView, messageView } from './views.ts';

const POLL_MS = 24 * 60 * 60_000;

/** A message, or an interaction's answer that shows one. */
type Target = MessageView | Answer;

interface Writing {
  files?: FileInput[];
  replyTo?: { id: string } | string;
  /** Begin with a mention of the bot. */
  mention?: boolean;
  /** The previews of its links, if Discord has them at hand. */
  embeds?: Embed[];
  stickers?: string[];
}

/** A person at Discord's app. Each interaction resolves with the bot's final answer to it. */
export class User {
  readonly id: string;
  readonly #state: State;
  readonly #account: Account;
  readonly #channelId: string;

  constructor(state: State, account: Account, channelId: string) {
    this.id = account.id;
    this.#state = state;
    this.#account = account;
    this.#channelId = channelId;
  }

  async command(subcommand: string, values: OptionValues = {}, { channel: channelId = this.#channelId } = {}) {
    const data = commandData(this.#state, { channelId, subcommand, values });
    return this.#interact({ type: InteractionType.ApplicationCommand, channelId }, data);
  }

  async autocomplete(subcommand: string, typed: OptionValues, focused: string, { channel = this.#channelId } = {}) {
    const values = { [focused]: '', ...typed };
    const data = commandData(this.#state, { channelId: channel, subcommand, values, focused });
    return this.#interact({ type: InteractionType.ApplicationCommandAutocomplete, channelId: channel }, data);
  }

  async tap(target: Target, label: string) {
    const buttons = this.#shown(target, ComponentType.Button);
    const button = buttons.find((candidate) => candidate.label === label);
    if (!button?.custom_id) throw new Error(`No button "${label}" to tap on: ${viewOf(target).text}`);
    return this.tapRaw(target, button.custom_id);
  }

  async tapRaw(target: Target, customId: string) {
    return this.#use(target, { component_type: ComponentType.Button, custom_id: customId });
  }

  /** Picks the option with this value, or this label. */
  async select(target: Target, choice: string) {
    for (const { type, custom_id, options } of this.#shown(target, ComponentType.StringSelect)) {
      const option = options?.find(({ value, label }) => [value, label].includes(choice));
      if (option) return this.#use(target, { component_type: type, custom_id, values: [option.value] });
    }
    throw new Error(`No option "${choice}" to select on: ${viewOf(target).text}`);
  }

  /** Fills in a modal that the bot has shown. For any other custom id, it makes one up with a `text` input. */
  async submit(modal: Modal | string | undefined, text: string, files: FileInput[] = []) {
    if (!modal) throw new Error('The bot did not show a modal');
    const custom_id = typeof modal === 'string' ? modal : modal.custom_id;
    const opener = this.#openerOf(custom_id);
    const madeUp = [{ type: ComponentType.Label, component: { type: ComponentType.TextInput, custom_id: 'text' } }];
    const uploaded = files.map((file) => this.#state.addAttachment(asUpload(file)));
    const attachments = Object.fromEntries(uploaded.map((file) => [file.id, attachmentPayload(file)]));
    const fields = opener?.modal?.components ?? madeUp;
    const components = fields.map((component) => filledIn(component, text, Object.keys(attachments)));
    const act = { type: InteractionType.ModalSubmit, channelId: opener?.channelId ?? this.#channelId };
    return this.#interact({ ...act, source: opener?.source }, { custom_id, components, resolved: { attachments } });
  }

  async reply(target: Target, text: string, label = 'Reply') {
    const { modal } = await this.tap(target, label);
    return this.submit(modal, text);
  }

  /** Posts an ordinary message. It joins the history whether or not the bot is there to hear it. */
  write(channelId: string, text: string, { files = [], replyTo, mention, embeds, stickers }: Writing = {}) {
    const state = this.#state;
    const message_id = typeof replyTo === 'string' ? replyTo : replyTo?.id;
    const content = mention ? `<@${state.bot.id}> ${text}` : text;
    const body = { content, embeds, message_reference: message_id ? { message_id } : undefined };
    return this.#post(channelId, { body, uploads: files.map(asUpload), extras: { stickers } });
  }

  /** A forward has no text of its own. A forward of a forward copies the first message. */
  forward(channelId: string, { id }: { id: string }) {
    const original = this.#state.message(id);
    const extras = { forwarded: { ...(original.forwarded ?? original) } };
    return this.#post(channelId, { body: { flags: MessageFlags.HasSnapshot }, uploads: [], extras });
  }

  /** A voice message has one audio file and no text. */
  speak(channelId: string, audio: Buffer) {
    const uploads = [{ name: 'voice-message.ogg', data: audio }];
    return this.#post(channelId, { body: { flags: MessageFlags.IsVoiceMessage }, uploads });
  }

  poll(channelId: string, question: string, answers: string[]) {
    const poll: APIPoll = {
      question: { text: question },
      answers: answers.map((text, index) => ({ answer_id: index + 1, poll_media: { text } })),
      expiry: new Date(this.#state.now() + POLL_MS).toISOString(),
      allow_multiselect: false,
      layout_type: PollLayoutType.Default,
    };
    return this.#post(channelId, { body: {}, uploads: [], extras: { poll } });
  }

  edit({ id }: { id: string }, text: string) {
    rewriteMessage(this.#state, this.#state.message(id), text);
  }

  /** The id of this person's direct messages with the bot. */
  directChannel() {
    return directChannel(this.#state, this.#account).id;
  }

  /** Starts a public thread from a message, or a private one in a channel. Gives the thread's id. */
  startThread(name: string, from: { id?: string; channelId: string }) {
    const state = this.#state;
    const { id: parentId, guildId } = state.channel(from.channelId);
    const thread = { parentId, locked: false, autoArchiveMinutes: 1440, ownerId: this.id };
    const type = from.id ? ChannelType.PublicThread : ChannelType.PrivateThread;
    const channel = state.addChannel({ id: from.id ?? state.nextId(), name, type, guildId, thread });
    announce(state, channel, 'CREATE');
    return channel.id;
  }

  #post(channelId: string, draft: Draft) {
    return messageView(this.#state, createMessage(this.#state, channelId, this.#account, draft));
  }

  /** The components on the message now, then those in the view: a phone can be a few edits behind. */
  #shown(target: Target, type: ComponentType) {
    const view = viewOf(target);
    const current = this.#state.message(view.id).components;
    return ofType([...current, ...view.components], type).filter(({ disabled }) => !disabled);
  }

  #openerOf(customId: string) {
    return [...this.#state.interactions.values()].findLast(({ modal }) => modal?.custom_id === customId);
  }

  #use(target: Target, data: object) {
    const source = this.#state.message(viewOf(target).id);
    if (this.#state.channel(source.channelId).thread?.locked)
      throw new Error('Nothing can be tapped in a locked thread');
    return this.#interact({ type: InteractionType.MessageComponent, channelId: source.channelId, source }, data);
  }

  #interact(act: Pick<Interaction, 'type' | 'channelId' | 'source'>, data: object) {
    return interact(this.#state, { ...act, user: this.#account }, data);
  }
}

function viewOf(target: Target) {
  const view = 'ackMs' in target ? target.message : target;
  if (!view) throw new Error('That answer shows no message');
  return view;
}

function filledIn(field: Component, text: string, fileIds: string[]): Component {
  const { type, custom_id, max_length = 4000, component, components } = field;
  if (component) return { type, component: filledIn(component, text, fileIds) };
  if (components) return { type, components: components.map((child) => filledIn(child, text, fileIds)) };
  if (type === ComponentType.FileUpload) return { type, custom_id, values: fileIds };
  if (type !== ComponentType.TextInput) return { type, custom_id };
  if (text.length > max_length) throw new Error(`The input holds only ${max_length} characters`);
  return { type, custom_id, value: text };
}
