import { noteMergesByHand } from '../src/core/outcomes/catch-up.ts';
import { inboxPage } from '../src/discord/inbound/inbox.ts';
import type { Subcommand } from './subcommand.ts';
export const inbox: Subcommand = {
  name: 'inbox',
  options: [],
  async run(call) {
    await noteMergesByHand(call.services.engine, call.services.projects);
    return inboxPage(call, 0);
  },
};
