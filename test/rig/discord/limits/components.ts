import { ButtonStyle, ComponentType } from 'discord.js';
import { displayedTexts, flatten } from '../parts.ts';
import type { Component, Modal } from '../records.ts';
import { demand, sized, unique } from './rules.ts';

export function checkClassicLayout(rows: Component[]) {
  sized('components', rows, 0, 5);
  for (const { type } of rows) demand(type === ComponentType.ActionRow, 'a top-level component must be a row');
  checkEach(rows);
}

export function checkV2Layout(components: Component[]) {
  sized('components, nested ones included,', flatten(components), 1, 40);
  sized('all text displays together', displayedTexts(components).join(''), 0, 4000);
  checkEach(components);
}

export function checkModal({ custom_id, title, components }: Modal) {
  sized('modal custom_id', custom_id, 1, 100);
  sized('modal title', title, 1, 45);
  sized('modal components', components, 1, 5);
  demand(!flatten(components).some(({ disabled }) => disabled), 'a modal cannot hold a disabled component');
  checkEach(components);
}

function checkEach(components: Component[]) {
  const all = flatten(components);
  const customIds = all.flatMap(({ custom_id }) => custom_id ?? []);
  unique('custom_id', customIds);
  for (const customId of customIds) sized('custom_id', customId, 1, 100);
  for (const component of all) checkOne(component);
}

function checkOne(component: Component) {
  const { type, label, url, custom_id, options = [], components: children = [] } = component;
  switch (type) {
    case ComponentType.ActionRow: {
      const onlyButtons = children.every((child) => child.type === ComponentType.Button);
      return sized('a row', children, 1, onlyButtons ? 5 : 1);
    }
    case ComponentType.Button:
      sized('button label', label, component.emoji ? 0 : 1, 80);
      if (component.style !== ButtonStyle.Link) return demand(custom_id && !url, 'a button needs a custom_id, no url');
      demand(!custom_id, 'a link button cannot have a custom_id');
      return sized('button url', url, 1, 512);
    case ComponentType.StringSelect:
      sized('select options', options, 1, 25);
      sized('select placeholder', component.placeholder, 0, 150);
      for (const option of options) {
        sized('option label', option.label, 1, 100);
        sized('option value', option.value, 1, 100);
        sized('option description', option.description, 0, 100);
      }
      return unique(
        'option value',
        options.map(({ value }) => value),
      );
    case ComponentType.TextInput:
      sized('input label', label, 0, 45);
      sized('input value', component.value, 0, 4000);
      sized('input placeholder', component.placeholder, 0, 100);
      return demand((component.max_length ?? 0) <= 4000, 'an input holds 4000 characters at most');
    case ComponentType.Label:
      sized('label', label, 1, 45);
      return sized('label description', component.description, 0, 100);
    case ComponentType.Section:
      demand(component.accessory, 'a section needs an accessory');
      return sized('a section', children, 1, 3);
    case ComponentType.Container:
      return demand(!children.some((child) => child.type === type), 'containers cannot be nested');
  }
}
