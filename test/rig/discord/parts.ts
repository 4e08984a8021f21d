// Ways to look inside a message.
import { ComponentType, MessageFlags } from 'discord.js';
import type { Component, Embed, Message } from './records.ts';

export const hasFlag = (message: Message, flag: MessageFlags) => (message.flags & flag) !== 0;

export const isEphemeral = (message: Message) => hasFlag(message, MessageFlags.Ephemeral);

/** Every component, nested ones included, in reading order. */
export function flatten(components: Component[]): Component[] {
  return components.flatMap((parent) => {
    const children = [parent.components, parent.component, parent.accessory].flatMap((child) => child ?? []);
    return [parent, ...flatten(children)];
  });
}

export const ofType = (components: Component[], type: ComponentType) =>
  flatten(components).filter((component) => component.type === type);

export const displayedTexts = (components: Component[]) =>
  ofType(components, ComponentType.TextDisplay).map(({ content = '' }) => content);

export const embedTexts = (embeds: Embed[]) =>
  embeds
    .flatMap(({ author, title, description, fields = [], footer }) => [
      author?.name,
      title,
      description,
      ...fields.flatMap(({ name, value }) => [name, value]),
      footer?.text,
    ])
    .flatMap((text) => text ?? []);
