import { readName } from '../src/core/parse-input.ts';
import { notice } from '../src/discord/cards/card.ts';
import * as option from './options.ts';
import { claimChannel, optional, projectOf, required, settingsOf } from './reading.ts';
import type { Subcommand } from './subcommand.ts';

export const create: Subcommand = {
  name: 'create',
  options: [
    option.text('name', 'name', { required: true }),
    option.text('members', 'members'),
    option.text('description', 'description'),
    option.project,
    option.check,
    option.permissions,
    option.model,
    option.budget,
    option.reviewer,
  ],
  async run(call) {
    const name = readName(required(call, 'name'));
    await call.services.engine.submit({
      type: 'create',
      name,
      project: await projectOf(call),
      destination: await claimChannel(call),
      members: optional(call, 'members'),
      description: optional(call, 'description'),
      settings: settingsOf(call),
      by: call.by,
    });
    return notice(call.t.replies.created(name));
  },
};
